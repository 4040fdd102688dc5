#include "tests/support/suite.h"
#include "ui/tasks/registry.h"

#include <QApplication>

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("pupil");
    pupil::ui::registerBuiltInTaskUis();
    return pupil::test::runSuite(QApplication::arguments());
}
