// libFuzzer on one of the readers: pupil-fuzz READER CORPUS [FLAGS]. With no arguments it lists them.
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/tasks/built_in.h"
#include "tests/fuzz/readers.h"

#include <QCoreApplication>

#include <iostream>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*test)(const uint8_t*, size_t));

int main(int argc, char** argv) try {
    using namespace pupil;
    const QCoreApplication application(argc, argv);
    registerBuiltInTasks();
    const QStringList arguments = QCoreApplication::arguments();
    const auto make = test::fuzzedReaders().value(arguments.value(1));
    if (make == nullptr || argc < 3) {
        std::cout << test::fuzzedReaders().keys().join(u'\n').toStdString() << '\n';
        return argc == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    static const test::FuzzedReader reader = make();
    makeFolder(arguments[2]);
    for (int i = 0; const QByteArray& example : reader.examples) {
        writeFile(fill("%1/example-%2", arguments[2], i++), example);
    }
    argv[1] = argv[0];
    --argc;
    ++argv;
    return LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t* bytes, size_t size) {
        try {
            reader.read({reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(size)});
        } catch (const Error&) {
            return 0; // a refusal is a sound result
        }
        return 0;
    });
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
