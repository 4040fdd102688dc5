#include "core/tasks/built_in.h"
#include "tests/support/suite.h"

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    pupil::registerBuiltInTasks();
    return pupil::test::runSuite(QCoreApplication::arguments());
}
