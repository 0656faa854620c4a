# Every parameter, at its default. Made by `apple_detector parameters`.
/**:
  ros__parameters:

    # The fruit to find: young for green fruit on green leaves, overlapped for ripe fruit. (young, overlapped)
    pipeline: "overlapped"

    # What says where to look: the embedded network, or the published colour method. (network, colour)
    proposals: "network"

    # The smallest fruit to report. Raising it saves time. (4 to 2000 px)
    min_radius: 10.0

    # The largest fruit to report. (4 to 2000 px)
    max_radius: 300.0

    # The lowest score to report. Raising it trades missed fruit for fewer false ones. (0 to 1)
    min_score: 0.5

    # The most fruit to report in a frame; those with the best scores are kept. (1 to 5000)
    max_fruit: 1000

    # The most threads that work on one frame. (1 to 64)
    threads: 2

    # Search one copy of the picture, resized to this long side. With 0, search as many halvings as min_radius and max_radius need. (0 to 4096 px)
    young.long_side: 0

    # How much of the green in the adaptive G-B map is replaced by red. Fruit is yellower than its leaves. (0 to 1)
    young.red_share: 1.0

    # The factor on the map's blue term. Below 1, brightness counts as well as colour. (0 to 2)
    young.blue_weight: 0.8

    # The iterative threshold stops at a step of this many grey levels. (0 to 255)
    young.threshold_tolerance: 0.5

    # The factor on the iterative threshold. Lowering it keeps fruit in shade, and more leaves. (0 to 2)
    young.threshold_factor: 0.7

    # The radius of the disk that opens the mask. (0 to 30 working px)
    young.opening_radius: 1

    # Blobs more eccentric than this are dropped. Lowering it drops stems, and rows of touching fruit. (0 to 1)
    young.max_eccentricity: 1.0

    # Blobs no larger than this share of the largest are dropped. (0 to 1)
    young.min_area_share: 0.0

    # Whose edges vote: the colour map's, for centres inside the mask, or the mask's own. (map, mask)
    young.hough_input: "map"

    # The smallest radius that the Hough transform tries at each size. Raising it searches larger copies, slowly. (3 to 200 working px)
    young.hough_min_radius: 5.0

    # The largest such radius: at least twice the smallest, unless long_side is set. (3 to 200 working px)
    young.hough_max_radius: 15.0

    # Passes of smoothing over the votes. More suit fruit that is less round. (0 to 10)
    young.hough_smoothing: 2

    # Let edges also vote for circles that are darker on the map than what is around them.
    young.hough_either_side: false

    # The weakest gradient that votes, as a share of the strongest. (0 to 1)
    young.edge_threshold: 0.04

    # Hough peaks above one minus this are candidates. Raising it finds more hidden fruit, slowly. (0 to 1)
    young.sensitivity: 0.88

    # Let a second SVM, on colour and smoothness, screen the candidates and share in the score.
    young.colour_check: true

    # How far on the wrong side of that SVM a candidate may be. Raising it trades time for fruit. (0 to 10)
    young.colour_margin: 0.6

    # The most candidates that HOG describes, which bounds the time. A smaller picture counts as half a megapixel. (1 to 20000 per megapixel)
    young.max_candidates: 1000

    # A file made by apple_detector train, to replace the embedded SVMs.
    young.model: ""

    # Report the robust fit to each fruit's rim, instead of the Hough circle.
    young.refit: true

    # Resize the picture to this long side first. With 0, keep its size. (0 to 4096 px)
    overlapped.long_side: 0

    # Halve each region while its fruit keeps this radius, so that close-ups need no other settings. With 0, never halve. (0 to 500 working px)
    overlapped.working_radius: 20.0

    # The k of k-means++. More follow min_ripeness more closely, slowly. (2 to 64)
    overlapped.clusters: 16

    # The most iterations of k-means. (0 to 300)
    overlapped.cluster_steps: 4

    # The seed of k-means++. (0 to 1000000)
    overlapped.cluster_seed: 1

    # The factor on L* in clustering. Lowering it keeps a fruit's sunny and shaded sides together. (0 to 2)
    overlapped.lightness_weight: 0.1

    # The factor on b* in clustering. Lowering it keeps red and orange skin together. (0.01 to 2)
    overlapped.yellowness_weight: 0.3

    # Clusters whose centre is this ripe are fruit; there may be none. Ripeness is a*, with a credit for yellow and a penalty for blue. Lowering it keeps paler skin, and more bark. (-50 to 100)
    overlapped.min_ripeness: 8.0

    # The b* above which yellow earns credit. (0 to 100)
    overlapped.yellow_from: 25.0

    # The ripeness that each further unit of b* adds. Raising it keeps yellow fruit, and yellow leaves. (0 to 2)
    overlapped.yellow_credit: 0.8

    # The mask spreads from a blush over warm colours until it meets an edge this steep. With 0, it does not spread. (0 to 255 levels/px)
    overlapped.spread_slope: 10

    # The least a* + b*/2 over which the mask spreads. Lowering it takes in greener skin, and sunlit leaves. (-50 to 100)
    overlapped.spread_warmth: 10.0

    # The radius of the disk that opens the mask. (0 to 30 working px)
    overlapped.opening_radius: 2

    # Regions smaller than this share of the largest are dropped. (0 to 1)
    overlapped.min_area_share: 0.0

    # Where Canny looks: in V of HSV, or in whichever colour changes most, which also works where sun saturates V. (value, colour)
    overlapped.edge_channel: "colour"

    # The standard deviation of Canny's Gaussian. (0.1 to 10 working px)
    overlapped.edge_smoothing: 1.0

    # Canny's lower threshold. (0 to 255 levels/px)
    overlapped.edge_low: 2.5

    # Canny's upper threshold. Lowering both finds fainter shared edges, and more streaks. (0 to 255 levels/px)
    overlapped.edge_high: 5.0

    # Edges of fewer pixels are dropped. (0 to 1000 working px)
    overlapped.min_edge_length: 12

    # The radius of the disk that dilates edges before thinning. Raising it joins wider breaks, and edges that are not one. (0 to 30 working px)
    overlapped.bridge_radius: 1

    # Arcs of fewer pixels suggest no circle. (3 to 1000 working px)
    overlapped.min_arc_length: 8

    # The greatest root mean square distance of an arc from its circle. Longer edges are cut at corners until they keep it. (0.1 to 100 working px)
    overlapped.arc_tolerance: 1.3

    # How far from a circle its edges may lie, as a share of the radius. Raising it suits fruit that is less round. (0.01 to 0.5)
    overlapped.rim_band: 0.11

    # The fit's clipping factor, in robust standard deviations of the residuals. (1 to 100)
    overlapped.tukey_tuning: 4.685

    # The share of its rim that a large, red circle needs to score 0.5. Raising it trades hidden fruit for fewer false ones. (0.01 to 1)
    overlapped.least_support: 0.15

    # The share that the smallest and palest circles need. (0.01 to 1)
    overlapped.most_support: 0.75

    # Smaller circles need more support, since a glimpse between leaves is often round. Lower it if fruit is small in the picture. (0 to 2000 px)
    overlapped.sure_radius: 25.0

    # Circles whose mean a* is lower need more support. Lowering it keeps paler fruit, and more dead leaves. (-50 to 100)
    overlapped.sure_redness: 25.0

    # The share of a circle that must be fruit-coloured and outside better circles. Lowering it finds more hidden fruit, and more doubles. (0 to 1)
    overlapped.min_free_share: 0.25

    # The folder of a model made by training/train.py. Empty means the embedded one.
    network.model: ""

    # The weakest proposal that is examined. Raising it saves time and loses the most hidden fruit. (0.02 to 0.99)
    network.min_proposal: 0.33

    # The most times that a proposal is examined; after two, only while its circle still moves. Fewer are faster and less steady. (1 to 8)
    network.looks: 4

    # How much the examiner's log odds count in the score, beside the proposer's. (0 to 4)
    network.examiner_weight: 0.25

    # The proposer is asked again, on a mirrored cutting, where the log odds of a score are within this of 0. (0 to 10)
    network.close_call: 0.6

    # The log odds that the overlapped pipeline takes from what is as green as a leaf. Use 0 for cultivars that ripen green. (0 to 10)
    network.green_penalty: 1.5

    # The log odds that the young pipeline takes for each factor of e by which a radius is under 16 px, or under 1.6 times min_radius if that is less. (0 to 10)
    network.small_penalty: 2.0

    # The log odds that the young pipeline takes from a large candidate for each unit by which the examiner's are under 1. It sets in at a radius of 18 px, and is whole from 36 px. Lower it for blurred close-ups. (0 to 10)
    network.leaf_penalty: 0.6

    # The steps of the robust fit to the rim. With 0 the circle is the examiner's, and several times less exact. (0 to 30)
    network.fit_rounds: 7

    # Whether the node configures and activates itself. Turn it off where a lifecycle manager does that. (start-up only)
    autostart: true

    # Publish detections_2d and detections_3d too. They need the package vision_msgs.
    vision_msgs: false

    # The frame to give positions in, by TF at the image's stamp. Empty for the image's own.
    target_frame: ""

    # The camera's optical frame (z forward, x right, y down), where the image's header names another or none.
    camera_frame: ""

    # Added to the image's stamp to look up TF: negative for a camera that stamps its images late. (-10 to 10 s)
    time_offset: 0.0

    # Rectangles in which the camera sees the gripper: left, top, right and bottom of each, as fractions of the image. Colour and depth there are ignored. (0 to 1)
    mask: []

    # Whether the image is raw (camera_info's K and D apply) or rectified (P does). With auto it is rectified if its topic's name says rect. (auto, raw, rectified)
    locate.image_geometry: "auto"

    # Trust that depth shows the same view as colour, though its frame or resolution differs.
    locate.depth_aligned: false

    # Metres per count of depth. 0 follows the encoding: 0.001 for 16UC1, 1 for 32FC1. (0 to 1000 m)
    locate.depth_scale: 0.0

    # The depth camera's bias, which no averaging removes: one standard deviation, as a fraction of range. It widens the covariance. (0 to 0.2)
    locate.depth_error: 0.001

    # The most that the stamps of an image and its depth may differ by. Widen it only for a camera that stands still. (0 to 10 s)
    locate.depth_window: 0.02

    # The longest that an image waits for its depth, calibration or transform before it goes on without. (0 to 2 s)
    locate.max_wait: 0.15

    # The diameter to assume where depth gives no range. Such positions are flagged. 0 gives none. (0 to 0.3 m)
    locate.stated_diameter: 0.0

    # Whether target_frame is fixed to the world, so that positions may be fused in it. With auto it is if it is named world, map or odom, or if TF shows no moving link above it. (auto, fixed, moving)
    track.target_motion: "auto"

    # One standard deviation of the camera's position in target_frame, on each axis. It is the floor of the covariance. (0 to 0.1 m)
    track.hand_eye_error: 0.002

    # The frames in which a fruit must be seen before it is offered for picking or enters the scene. (1 to 100)
    track.confirm_frames: 3

    # A fruit expires once depth has shown its place empty for this long. One that is followed in the image alone expires when unseen for this long. (0 to 3600 s)
    track.missing_time: 1.5

    # A fruit with a place in a fixed frame expires when hidden or out of view for this long. (0 to 86400 s)
    track.timeout: 30.0

    # The most fruit to remember. Those unseen for longest go first. (1 to 20000)
    track.max_tracks: 2000

    # Let fruit whose range comes from locate.stated_diameter be reserved and go to MoveIt.
    track.stated_in_scene: false

    # Fruit nearer to the camera is held back. (0 to 100 m)
    plan.min_range: 0.0

    # Fruit farther from the camera is held back. (0 to 100 m)
    plan.max_range: 3.0

    # The lowest x, y and z, then the highest, in position_frame. Fruit outside, such as windfalls, is held back. Empty for no limit. (-10000000 to 10000000 m)
    plan.workspace: []

    # Smaller fruit is held back. (0 to 1 m)
    plan.min_diameter: 0.0

    # Larger fruit is held back. (0 to 1 m)
    plan.max_diameter: 0.15

    # Fruit whose mean colour has a lower (R - G) / (R + G) is held back as unripe. Green is below 0. (-1 to 1)
    plan.min_redness: -1.0

    # Fruit with a lower visible_fraction is held back. (0 to 1)
    plan.min_visible: 0.4

    # Fruit whose position is less certain (the root of its three variances' sum) is held back. (0 to 10 m)
    plan.max_stddev: 0.015

    # Fruit whose surfaces are this near belong to one cluster. (0 to 0.5 m)
    plan.cluster_gap: 0.025

    # The open gripper's outer width: the diameter of the corridor that must be free. (0.005 to 0.5 m)
    plan.gripper_width: 0.1

    # From the pre-grasp pose to the fruit's centre. (0.01 to 1 m)
    plan.approach_length: 0.12

    # The most that an approach may turn from the line of sight, to pass an obstacle. (0 to 75 degrees)
    plan.max_tilt: 45.0

    # The share of a corridor's view that depth may leave unknown while it counts as clear. Raising it risks thin obstacles that give no depth. (0 to 1)
    plan.max_unknown: 0.03

    # Keep a sphere for each confirmed fruit in move_group's planning scene, and offer ~/plan_grasps. It needs target_frame and moveit_msgs.
    moveit.enabled: false

    # move_group's namespace, such as /arm, or / for the root. Empty for this node's own. (start-up only)
    moveit.namespace: ""

    # The time between comparisons of the scene with the fruit. (0.05 to 60 s)
    moveit.period: 0.5

    # A sphere is sent again only once its surface has moved by more than this. Each update may abort a motion that passes close by. (0 to 1 m)
    moveit.tolerance: 0.003

    # Added to each sphere's radius. A padded fruit, once held, may collide with its neighbours. (0 to 0.5 m)
    moveit.padding: 0.0

    # The point between the fingers, with z along the approach, in the end effector's parent link: x, y and z in metres, then roll, pitch and yaw in radians, as in URDF. (-7 to 7)
    moveit.grasp.offset: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]

    # The candidates for each fruit, evenly turned about the approach. (1 to 72)
    moveit.grasp.rolls: 4

    # The gripper's joints. Empty leaves the postures empty.
    moveit.grasp.joints: []

    # Each joint's position before the grasp. (-1000 to 1000)
    moveit.grasp.open: []

    # Each joint's position in the grasp. (-1000 to 1000)
    moveit.grasp.closed: []

    # The time that the gripper takes to open or close. (0 to 60 s)
    moveit.grasp.duration: 0.5

    # The most contact force to use. 0 sets no limit. (0 to 1000 N)
    moveit.grasp.max_force: 0.0
