# What the Python checks in this folder and the benchmarks need. The program and its tests need none of it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - huggingface_hub
  - pillow
  - pip
  - python=3.12
  - pytorch=2.10=cpu*
  - safetensors
  - scikit-learn
  - scipy
  - torchvision
  - transformers
  - pip:
      - cleanlab
      - onnx
      - onnxruntime
      - onnxscript
      - openvino
      - relplot
      - timm
      - umap-learn
