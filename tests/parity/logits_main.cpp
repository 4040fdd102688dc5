// For logits.py: pupil-logits MODEL WEIGHTS INPUT OUTPUT runs a backbone with a plain head of 1,000.

#include "core/base/files.h"
#include "core/nn/network.h"

#include <QCoreApplication>

int main(int argc, char** argv) try {
    using namespace pupil;
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const at::NoGradGuard noGradients;
    Network network({.backbone = arguments.value(1), .head = Head::Plain, .outputs = 1000});
    network.loadAll(parseTensors(readTensorFile(arguments.value(2))).tensors);
    const at::Tensor input = parseTensors(readTensorFile(arguments.value(3))).tensors.at("input");
    writeFile(arguments.value(4), serialiseTensors({.tensors = {{"logits", network.forward(input, {})}}}));
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return EXIT_FAILURE;
}
