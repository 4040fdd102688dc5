# CPack's recipes: an archive, a single file and a .deb, an installer for Windows, a disk image for macOS.

set(CPACK_PACKAGE_NAME ${PUPIL_PACKAGE_NAME})
set(CPACK_PACKAGE_VENDOR "The Pupil project")
set(CPACK_PACKAGE_DESCRIPTION "Drop in a folder of images, label them, train a model, see what it gets wrong and
export it. It needs no Python.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
string(TOLOWER "${PUPIL_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Pupil;programs;/;${PROJECT_BINARY_DIR};Pupil;libraries;/")
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
    set(CPACK_GENERATOR NSIS)
    set(CPACK_PACKAGE_INSTALL_DIRECTORY Pupil)
    set(CPACK_PACKAGE_INSTALL_REGISTRY_KEY Pupil)
    set(CPACK_PACKAGE_EXECUTABLES pupil Pupil)
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_NSIS_DISPLAY_NAME Pupil)
    set(CPACK_NSIS_PACKAGE_NAME Pupil)
    set(CPACK_NSIS_DEFINES "Unicode true")
    set(CPACK_NSIS_MANIFEST_DPI_AWARE ON)
    set(CPACK_NSIS_MUI_ICON "${PROJECT_SOURCE_DIR}/resources/pupil.ico")
    set(CPACK_NSIS_INSTALLED_ICON_NAME [[bin\pupil.exe]])
    set(CPACK_NSIS_ENABLE_UNINSTALL_BEFORE_INSTALL ON)
    set(CPACK_NSIS_EXTRA_INSTALL_COMMANDS [[
        WriteRegStr SHCTX "Software\Classes\.pupil" "" "Pupil.Project"
        WriteRegStr SHCTX "Software\Classes\Pupil.Project" "" "Pupil project"
        WriteRegStr SHCTX "Software\Classes\Pupil.Project\DefaultIcon" "" "$INSTDIR\bin\pupil.exe,0"
        WriteRegStr SHCTX "Software\Classes\Pupil.Project\shell\open\command" "" '"$INSTDIR\bin\pupil.exe" "%1"'
    ]])
    if(PUPIL_TORCH_URL)
        string(APPEND CPACK_NSIS_EXTRA_INSTALL_COMMANDS [[
        DetailPrint "Fetching LibTorch"
        nsExec::ExecToLog '"$INSTDIR\bin\pupil-get-libtorch.exe"'
        Pop $0
        StrCmp $0 "0" +2
        MessageBox MB_ICONSTOP "LibTorch could not be fetched, and Pupil needs it. Connect to the internet and install again." /SD IDOK
        ]])
    endif()
    set(CPACK_NSIS_EXTRA_UNINSTALL_COMMANDS [[
        DeleteRegKey SHCTX "Software\Classes\.pupil"
        DeleteRegKey SHCTX "Software\Classes\Pupil.Project"
        Delete "$INSTDIR\bin\*.dll"
    ]])
elseif(APPLE)
    set(CPACK_GENERATOR DragNDrop)
    set(CPACK_DMG_VOLUME_NAME Pupil)
    set(CPACK_DMG_FORMAT ULMO)
    set(CPACK_STRIP_FILES OFF)
    set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/packaging/macos/Sign.cmake")
else()
    set(CPACK_GENERATOR TXZ DEB)
    set(CPACK_COMPRESSION_LEVEL 1) # The usual one takes many times as long.
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${CPACK_PACKAGE_VENDOR}")
    set(CPACK_DEBIAN_PACKAGE_SECTION science)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34), ca-certificates, fontconfig-config, xkb-data")
    set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
    set(CPACK_DEBIAN_PACKAGE_PROVIDES pupil-workbench) # so that the kinds replace each other
    set(CPACK_DEBIAN_PACKAGE_CONFLICTS pupil-workbench)
    set(CPACK_DEBIAN_PACKAGE_REPLACES "pupil, pupil-workbench")
    if(PUPIL_TORCH_URL)
        set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/packaging/linux/postinst"
            "${PROJECT_SOURCE_DIR}/packaging/linux/postrm")
    else()
        set(CPACK_PUPIL_HEAD "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pupil-unpack")
        set(CPACK_POST_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/packaging/linux/SingleFile.cmake")
    endif()
endif()
include(CPack)
