# Where things are installed. The programs, their modules and MPI's launcher lie together, and the bundled
# libraries keep the place that they have in a conda environment, which is where they look for each other.

if(WIN32)
    set(PUPIL_PROGRAM_DIR bin)
    set(PUPIL_BUNDLE_DIR bin)
    set(PUPIL_DOC_DIR doc)
elseif(APPLE)
    set(PUPIL_PROGRAM_DIR Pupil.app/Contents/MacOS)
    set(PUPIL_BUNDLE_DIR Pupil.app/Contents/lib)
    set(PUPIL_DOC_DIR Pupil.app/Contents/Resources)
    set(CMAKE_INSTALL_RPATH "@loader_path/../lib")
else()
    set(PUPIL_PROGRAM_DIR lib/pupil/bin)
    set(PUPIL_BUNDLE_DIR lib/pupil/lib)
    set(PUPIL_DOC_DIR share/doc/pupil)
    set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
    # RPATH, unlike RUNPATH, comes before the user's LD_LIBRARY_PATH and holds for the libraries' libraries.
    add_link_options(LINKER:--disable-new-dtags)
endif()
