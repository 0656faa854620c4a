# The young-apple paper's own settings, for comparison. They suit its close-ups
# and do far worse than the defaults on whole trees: see docs/young.md.
/**:
  ros__parameters:
    pipeline: young
    proposals: colour
    young:
      long_side: 858
      red_share: 0.0
      blue_weight: 1.0
      threshold_factor: 1.0
      opening_radius: 3  # Not stated; the overlapped paper's.
      max_eccentricity: 0.9
      min_area_share: 0.2
      hough_input: mask
      hough_min_radius: 20.0
      hough_max_radius: 60.0
      edge_threshold: 0.4
      sensitivity: 0.9
      colour_check: false
      refit: false
