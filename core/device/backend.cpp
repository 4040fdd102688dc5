#include "core/device/backend.h"

#include "core/device/drivers.h"

#include <QLibrary>

#include <ATen/Context.h>
#include <c10/core/AutogradState.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

namespace pupil {
namespace {

at::Device pluginDevice() {
    QLibrary library(torchPluginPath());
    if (!library.load() || !c10::impl::hasDeviceGuardImpl(at::kPrivateUse1)) {
        throw Error(library.isLoaded()
                        ? tr("This library registers no device with LibTorch.")
                        : fill(tr("The plug-in cannot be loaded (%1)."), library.errorString()),
                    tr("Set PUPIL_TORCH_PLUGIN to a back end that is built for this version of LibTorch."),
                    Error::Kind::Unsupported)
            .about(torchPluginPath());
    }
    return {at::kPrivateUse1, 0};
}

} // namespace

at::Device torchDevice(const QString& name) {
    if (name == "cpu" || name == "xla") {
        return at::kCPU;
    }
    const at::Device device = name == "plugin" ? pluginDevice() : at::Device(name.toStdString());
    if (device.is_cuda()) {
        at::globalContext().setBenchmarkCuDNN(true); // it tries its algorithms on each new shape
    }
    addCpuFallbacks(c10::computeDispatchKey({}, {}, device));
    return device;
}

at::ScalarType scalarTypeOf(Precision precision) {
    if (precision == Precision::Bf16) {
        return at::kBFloat16;
    }
    return precision == Precision::Fp16 ? at::kHalf : at::kFloat;
}

void keepBackwardOnThisThread() {
    c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
}

} // namespace pupil
