# Defines the target `libcsv`, from the checked source.

pupil_fetch_source(archive libcsv
    "https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz"
    d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4  # 3.0.3 from its author
    06fddfaca720a4be7603bad63eb1833bca5b6c5a69b42b1c518a02cda2a73aef) # 3.0.3 from Debian

file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}" PATTERNS "*/csv.h" "*/libcsv.c"
    "*/COPYING.LESSER")
add_library(libcsv STATIC "${PROJECT_BINARY_DIR}/libcsv-3.0.3/libcsv.c")
target_include_directories(libcsv SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/libcsv-3.0.3")
