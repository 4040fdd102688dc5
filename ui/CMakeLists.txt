# The window. It links LibTorch through core/, but is not given its headers.

pupil_header_set(window HEADERS <QtWidgets> <future> <ranges> <opencv2/core.hpp> LINK Qt6::Widgets opencv_core)
pupil_sources(sources .)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h) # for moc
pupil_library(ui HEADER_SET window SOURCES ${sources} ${headers} PUBLIC pupil_api Qt6::Widgets PRIVATE qcustomplot)
pupil_automoc(pupil_ui)
# Batches are linted, and generated code is not.
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/pupil_ui_autogen/mocs_compilation.cpp"
    PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB icons CONFIGURE_DEPENDS ../resources/icons/*.svg)
qt_add_resources(pupil_ui icons BASE ../resources FILES ../resources/pupil.svg ${icons})
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ../docs/*.md ../docs/*.png)
qt_add_resources(pupil_ui manual PREFIX /manual BASE .. FILES ../README.md ../CHANGELOG.md ${manual})
