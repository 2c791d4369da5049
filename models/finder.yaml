# An Ultralytics detector small enough to train on a CPU, with one head at stride 16.
nc: 2 # a card on top, a card partly under another
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [16, 4, 4, 0]] # stride 4
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]] # stride 8
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [80, 3, 2]] # stride 16
  - [-1, 1, Bottleneck, [80]]
  - [-1, 1, Conv, [96, 3, 2]] # stride 32
  - [-1, 1, Bottleneck, [96]]

head:
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [80, 1, 1]]
  - [-1, 1, Bottleneck, [80]]
  - [[-1], 1, Detect, [nc]]
