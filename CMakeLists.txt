cmake_minimum_required(VERSION 3.20)
project(apple_detector C CXX)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES geometry_msgs std_msgs)

# Go, as new as go.mod asks. From 1.21 on, Go fetches a newer one by itself.
file(STRINGS go.mod go_needed REGEX "^go ")
string(REPLACE "go " "" go_needed ${go_needed})
find_program(GO go PATHS /usr/local/go/bin /snap/bin)
if(GO)
  execute_process(COMMAND ${GO} env GOVERSION WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE go_found)
  string(REGEX MATCH "[0-9]+(\\.[0-9]+)*" go_found "${go_found}")
endif()
if(NOT go_found OR go_found VERSION_LESS go_needed)
  message(FATAL_ERROR "Go ${go_needed} or newer is needed, but '${go_found}' was found. See docs/install.md for how to get it.")
endif()

# This distribution's rcl, as #cgo lines that an overlay puts in the binding.
# CGO_CFLAGS would do too, but would recompile OpenCV's binding for each distribution.
# The file is in a dot-folder so that `go test ./...` passes over a build in the checkout.
find_package(rcl REQUIRED)
find_package(rmw_implementation_cmake REQUIRED)
get_default_rmw_implementation(default_rmw)
# A ROS built for one middleware has no rmw_implementation between rcl and it.
find_library(RMW_LIBRARY NAMES rmw_implementation ${default_rmw} REQUIRED)
set(ros_libraries ${RMW_LIBRARY})
foreach(name rcl rcl_yaml_param_parser rcutils rmw)
  find_library(${name}_FILE ${name} REQUIRED)
  list(APPEND ros_libraries ${${name}_FILE})
endforeach()
find_library(TYPE_DESCRIPTION_LIBRARY type_description_interfaces__rosidl_generator_c) # Humble has none.
if(TYPE_DESCRIPTION_LIBRARY)
  list(APPEND ros_libraries ${TYPE_DESCRIPTION_LIBRARY})
endif()
file(GENERATE OUTPUT .overlay/flags.go CONTENT "//go:build ros

package rcl

// Go's cache misses changes in outside headers, but sees this: rcl ${rcl_VERSION}.

// #cgo CFLAGS: \"-I$<JOIN:$<TARGET_PROPERTY:rcl::rcl,INTERFACE_INCLUDE_DIRECTORIES>,\" \"-I>\"
// #cgo LDFLAGS: \"$<JOIN:${ros_libraries},\" \">\" -ldl
import \"C\"
")
file(GENERATE OUTPUT overlay.json CONTENT "{\"Replace\": {
  \"${CMAKE_CURRENT_SOURCE_DIR}/apple_detector/ros/rcl/flags.go\": \"${CMAKE_CURRENT_BINARY_DIR}/.overlay/flags.go\"
}}
")

# Always run: Go knows best what is stale.
add_custom_target(programs ALL
  COMMAND ${GO} build -buildvcs=false -tags=ros -overlay=${CMAKE_CURRENT_BINARY_DIR}/overlay.json
    -ldflags=-X=main.packageVersion=${apple_detector_VERSION} -o ${CMAKE_CURRENT_BINARY_DIR}/programs/
    ./apple_detector/cmd/apple_detector ./apple_detector/cmd/apple_detector_node
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
set(program_folder lib/${PROJECT_NAME})
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs/ DESTINATION ${program_folder} USE_SOURCE_PERMISSIONS)
install(CODE "
  set(bin \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin\")
  file(MAKE_DIRECTORY \"\${bin}\")
  file(CREATE_LINK ../${program_folder}/apple_detector \"\${bin}/apple_detector\" SYMBOLIC)")

# The programs load ONNX Runtime from their own folder. A system's copy may be too old, so none is looked for.
find_package(onnxruntime_vendor QUIET)
find_library(ONNXRUNTIME_LIBRARY onnxruntime PATHS ${onnxruntime_vendor_DIR}/../../../opt/onnxruntime_vendor/lib NO_DEFAULT_PATH)
if(NOT ONNXRUNTIME_LIBRARY)
  set(fetched ${CMAKE_CURRENT_BINARY_DIR}/onnxruntime)
  execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/get-onnxruntime ${fetched} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "ONNX Runtime is missing, and fetching it failed; that needs python3-venv and PyPI. Install "
      "ros-$ENV{ROS_DISTRO}-onnxruntime-vendor, or configure with -DONNXRUNTIME_LIBRARY=FOLDER/libonnxruntime.so.")
  endif()
  set(ONNXRUNTIME_LIBRARY ${fetched}/libonnxruntime.so)
endif()
file(REAL_PATH ${ONNXRUNTIME_LIBRARY} onnxruntime_file)
install(FILES ${onnxruntime_file} DESTINATION ${program_folder} RENAME libonnxruntime.so)

install(DIRECTORY config launch params DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
