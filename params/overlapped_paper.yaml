# The overlapped-apple paper's own settings, for comparison. They suit its close-ups
# and do far worse than the defaults on whole trees: see docs/overlapped.md.
/**:
  ros__parameters:
    pipeline: overlapped
    proposals: colour
    overlapped:
      long_side: 821
      working_radius: 0.0
      clusters: 3
      cluster_steps: 100  # Not stated; enough to converge.
      lightness_weight: 1.0
      yellowness_weight: 1.0
      yellow_credit: 0.0
      spread_slope: 0
      opening_radius: 3
      min_area_share: 0.2
      edge_channel: value
      bridge_radius: 5
