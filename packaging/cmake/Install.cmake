# Three components: `programs`, `libraries` (those that the programs load) and `development` (the core library).

set(programs pupil-cli)
set(modules pupil-dicom pupil-mpi pupil-slides pupil-video)
if(PUPIL_BUILD_WINDOW)
    list(APPEND programs pupil)
endif()
install(TARGETS ${programs} ${modules} DESTINATION ${PUPIL_PROGRAM_DIR} COMPONENT programs)
install(FILES LICENSE README.md DESTINATION ${PUPIL_DOC_DIR} COMPONENT programs)
install(DIRECTORY docs DESTINATION ${PUPIL_DOC_DIR} COMPONENT programs)

if(APPLE)
    configure_file(packaging/macos/Info.plist.in Info.plist @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/Info.plist" DESTINATION Pupil.app/Contents COMPONENT programs)
    install(FILES resources/pupil.icns DESTINATION Pupil.app/Contents/Resources COMPONENT programs)
elseif(NOT WIN32)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
    foreach(program IN LISTS programs)
        file(CREATE_LINK ../${PUPIL_PROGRAM_DIR}/${program} "${PROJECT_BINARY_DIR}/links/${program}" SYMBOLIC)
    endforeach()
    install(DIRECTORY "${PROJECT_BINARY_DIR}/links/" DESTINATION bin COMPONENT programs)
    if(PUPIL_BUILD_WINDOW)
        set(id org.pupil.Pupil)
        install(FILES packaging/linux/${id}.desktop DESTINATION share/applications COMPONENT programs)
        install(FILES packaging/linux/${id}.metainfo.xml DESTINATION share/metainfo COMPONENT programs)
        install(FILES packaging/linux/${id}.xml DESTINATION share/mime/packages COMPONENT programs)
        install(FILES resources/pupil.svg RENAME ${id}.svg DESTINATION share/icons/hicolor/scalable/apps
            COMPONENT programs)
    endif()
endif()

# Bundle.cmake runs at install time, and gets what it needs to know as variables.
find_path(PUPIL_ENVIRONMENT conda-meta PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES .. NO_DEFAULT_PATH)
if(PUPIL_ENVIRONMENT AND NOT PUPIL_CUDA_TORCH_DIR)
    list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
    list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE module_files)
    install(CODE "
        set(environment [[${PUPIL_ENVIRONMENT}]])
        set(programs [[${files}]])
        set(modules [[${module_files}]])
        set(launchers [[${PUPIL_LAUNCHERS}]])
        set(qt_plugins [[${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}]])
        set(libcsv [[${PROJECT_BINARY_DIR}/libcsv-3.0.3]])
        set(has_window ${PUPIL_BUILD_WINDOW})
        set(program_dir ${PUPIL_PROGRAM_DIR})
        set(bundle_dir ${PUPIL_BUNDLE_DIR})
        set(doc_dir ${PUPIL_DOC_DIR})
        include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])" COMPONENT libraries)
else()
    # Such an installation loads its libraries from where they were when it was built.
    set_target_properties(${programs} ${modules} pupil-core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    foreach(launcher IN LISTS PUPIL_LAUNCHERS)
        install(PROGRAMS "${launcher}" DESTINATION ${PUPIL_PROGRAM_DIR} COMPONENT programs)
    endforeach()
endif()

install(TARGETS pupil-core EXPORT Pupil COMPONENT development
    LIBRARY DESTINATION ${PUPIL_BUNDLE_DIR} COMPONENT development
    RUNTIME DESTINATION ${PUPIL_BUNDLE_DIR} COMPONENT development
    ARCHIVE DESTINATION lib COMPONENT development)
install(FILES core/api/pupil/engine.h "${PROJECT_BINARY_DIR}/core/api/pupil/export.h" DESTINATION include/pupil
    COMPONENT development)
install(EXPORT Pupil NAMESPACE Pupil:: FILE PupilConfig.cmake DESTINATION lib/cmake/Pupil COMPONENT development)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(PupilConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/PupilConfigVersion.cmake" DESTINATION lib/cmake/Pupil COMPONENT development)
