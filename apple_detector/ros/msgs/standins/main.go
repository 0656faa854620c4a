// Command standins writes ROS interface packages from our own message structs,
// for a ROS that lacks the real ones. They hold only what we use. The tests
// compare their type hashes with the real packages', which proves the structs.
package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: standins FOLDER")
	}
	for name, p := range standIns() {
		if err := p.write(filepath.Join(os.Args[1], name)); err != nil {
			log.Fatal(err)
		}
	}
}

const manifest = `<package format="3">
  <name>%s</name>
  <version>0.0.0</version>
  <description>A stand-in, generated from apple_detector's structs.</description>
  <maintainer email="maintainers@example.invalid">The apple_detector maintainers</maintainer>
  <license>Apache-2.0</license>
  <depend>%s</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
`

// Nothing here is in C++, whose generators would take most of the time.
const recipe = `cmake_minimum_required(VERSION 3.20)
project(%[1]s C CXX)
foreach(name ament_cmake rosidl_default_generators %[2]s)
  find_package(${name} REQUIRED)
endforeach()
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "_cpp:")
rosidl_generate_interfaces(%[1]s %[3]s DEPENDENCIES %[2]s)
set_target_properties(%[1]s__rosidl_generator_c PROPERTIES UNITY_BUILD OFF) # Its files share static names.
ament_package()
`

func (p *interfaces) write(folder string) error {
	needs := slices.Sorted(maps.Keys(p.needs))
	files := maps.Clone(p.files)
	files["CMakeLists.txt"] = fmt.Sprintf(recipe, p.name, strings.Join(needs, " "), strings.Join(slices.Sorted(maps.Keys(p.files)), " "))
	files["package.xml"] = fmt.Sprintf(manifest, p.name, strings.Join(needs, "</depend>\n  <depend>"))
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
