#include "core/platform/system.h"
#include "ui/app/main_window.h"
#include "ui/app/theme.h"
#include "ui/tasks/registry.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    pupil::findDesktopFiles();
    QApplication application(argc, argv);
    QApplication::setOrganizationName("pupil");
    QApplication::setApplicationName("pupil");
    QApplication::setApplicationDisplayName("Pupil");
    QApplication::setApplicationVersion(PUPIL_VERSION);
    QApplication::setDesktopFileName(PUPIL_APP_ID);

    QCommandLineParser parser;
    parser.setApplicationDescription(
        pupil::tr("A workbench for training models on images and tabular data."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("path", pupil::tr("A folder of images, a table, a project or a model."),
                                 "[FOLDER|TABLE|PROJECT|MODEL]");
    parser.process(application);

    pupil::ui::registerBuiltInTaskUis();
    pupil::ui::installTheme();
    pupil::ui::Workbench bench;
    pupil::ui::MainWindow window(bench);
    application.installEventFilter(&window);
    window.show();
    window.openPaths(parser.positionalArguments());
    return QApplication::exec();
}
