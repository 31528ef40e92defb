find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # not ours to lint
target_compile_definitions(_core PRIVATE CLARET_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE claret_internal)
target_link_options(_core PRIVATE ${own_runtime})

install(TARGETS _core DESTINATION claret COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:claret_cli> DESTINATION claret/bin COMPONENT python EXCLUDE_FROM_ALL)
