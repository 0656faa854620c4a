module orchard

go 1.26

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/alecthomas/kong v1.17.0 // indirect
	github.com/yalue/onnxruntime_go v1.21.0 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	gocv.io/x/gocv v0.25.0 // indirect
	gonum.org/v1/gonum v0.17.0 // indirect
)
