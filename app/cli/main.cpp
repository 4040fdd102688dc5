#include "app/cli/run.h"
#include "core/tasks/built_in.h"

#include <QCoreApplication>

#include <iostream>

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    pupil::registerBuiltInTasks();
    return pupil::cli::run(QCoreApplication::arguments().sliced(1), std::cout, std::cerr);
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
