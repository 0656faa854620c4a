# Each target installs what it lacks: system packages by apt, all else into .tools/ and .ros/.

GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
LINT_TOOLS := .tools/lint
TRAINING_TOOLS := .tools/training

.PHONY: build demo test lint test-go test-ros test-training training-tools model bench package

build:
	scripts/install-apt
	scripts/get-onnxruntime bin
	go build -o bin/ ./apple_detector/cmd/apple_detector

# Plays rendered scenes into the node, or the photos in PHOTOS=FOLDER.
demo:
	scripts/with-ros python3 examples/demo.py $(if $(PHOTOS),"$(PHOTOS)")

test: lint test-go test-ros test-training

lint: build $(GOLANGCI_LINT) $(LINT_TOOLS)/installed
	scripts/with-ros go vet ./...
	scripts/with-ros $(GOLANGCI_LINT) run ./...
	$(LINT_TOOLS)/bin/ruff check
	$(LINT_TOOLS)/bin/ruff format --check
	$(LINT_TOOLS)/bin/mypy

# A test program finds ONNX Runtime by the loader's path, since it is not built in bin/.
test-go: build
	LD_LIBRARY_PATH=$(CURDIR)/bin$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH} go test ./...

test-ros:
	scripts/with-ros go test -count=1 ./apple_detector/paramfile ./apple_detector/ros/msgs
	scripts/with-ros python3 -m pytest test --ignore test/training
	RACE=1 scripts/with-ros python3 -m pytest test/node/test_soak.py

test-training: build
	@if [ -e $(TRAINING_TOOLS)/installed ]; then $(TRAINING_TOOLS)/bin/python -m pytest test/training; \
	else echo "Skipped the test of training: it needs PyTorch, which \`make training-tools\` installs (5 GB)."; fi

training-tools: $(TRAINING_TOOLS)/installed

# Trains the embedded model again: make model DATA="green/train ripe/train".
model: build training-tools
	$(TRAINING_TOOLS)/bin/python training/train.py $(DATA) --out apple_detector/detect/network/model

# Options go in BENCH, as in BENCH="--yolo yolo11n.onnx"; bench/run.py --help lists them.
bench: build .tools/peers/installed
	go build -o bin/ ./apple_detector/cmd/bench
	scripts/with-ros python3 bench/run.py $(BENCH)

package:
	scripts/with-ros scripts/package

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(LINT_TOOLS)/installed: test/lint-requirements.txt
$(TRAINING_TOOLS)/installed: training/requirements.txt
.tools/peers/installed: bench/requirements.txt
.tools/peers/installed: PIP_OPTIONS := --no-deps
$(LINT_TOOLS)/installed $(TRAINING_TOOLS)/installed .tools/peers/installed:
	scripts/install-apt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet $(PIP_OPTIONS) --requirement $^
	touch $@
