#include "core/device/drivers.h"

#include "core/device/backend.h"
#include "core/device/pjrt.h"
#include "core/nn/kernels/kernels.h"

#include <QLibrary>

namespace pupil {
namespace {

QString unless(bool possible, const QString& reason) {
    return possible ? QString() : reason;
}

QList<Device> cudaGpus(Device kind) {
    const auto& cuda = at::detail::getCUDAHooks();
    const int count = cuda.hasCUDA() ? cuda.deviceCount() : 0;
    const long runtime = cuda.versionCUDART();
    const auto twoParts = [](long number) { return fill("%1.%2", number / 1000, number % 1000 / 10); };
    const auto ask = [&](const char* function) {
        int number = 0; // which stays so if there is no driver
        if (const auto get = QLibrary::resolve("cudart", static_cast<int>(runtime / 1000), function)) {
            reinterpret_cast<int (*)(int*)>(get)(&number);
        }
        return number;
    };
    const QString version = twoParts(runtime);
    const int loaded = ask("cudaRuntimeGetVersion");
    kind.libraries = {{"CUDA", version, loaded > 0 ? twoParts(loaded) : QString()}};
    if (const int driver = ask("cudaDriverGetVersion"); driver > 0) {
        kind.libraries.append({.name = "CUDA driver", .loaded = twoParts(driver)});
    }
    if (count == 0) {
        kind.reason = fill(tr("No NVIDIA GPU with a driver for CUDA %1 was found. Install NVIDIA's current "
                              "driver, and see that CUDA_VISIBLE_DEVICES hides no GPU."),
                           version);
        return {kind};
    }
    const auto dotted = [](long number) {
        return fill("%1.%2.%3", number / 10'000, number % 10'000 / 100, number % 100);
    };
    kind.libraries.append({"cuDNN", dotted(cuda.versionCuDNN()), dotted(cuda.versionRuntimeCuDNN())});
    QList<Device> gpus;
    for (int i = 0; i < count; ++i) {
        const c10::DeviceGuard current(at::Device(at::kCUDA, static_cast<c10::DeviceIndex>(i)));
        Device& gpu = gpus.emplace_back(kind);
        gpu.name = fill("cuda:%1", i);
        gpu.title = fill(tr("NVIDIA GPU %1 (CUDA)"), i);
        if (!cuda.supportsBFloat16ConvolutionWithCuDNNv8()) {
            gpu.precisions.removeAll(Precision::Bf16);
        }
    }
    return gpus;
}

} // namespace

QList<Device> deviceKinds() {
    Device cpu{.name = "cpu", .title = tr("CPU")};
    if (kernels::processorHasBfloat16()) {
        cpu.precisions << Precision::Bf16;
    }
    const QString unbuilt = tr("This build of Pupil has no %1 support.");
    QList<Device> kinds{
        cpu,
        {.name = "cuda:0",
         .title = tr("NVIDIA GPU (CUDA)"),
         .reason = unless(at::detail::getCUDAHooks().isBuilt(), fill(unbuilt, "CUDA"))},
        {.name = "mps",
         .title = tr("Apple GPU (MPS)"),
         .reason = QSysInfo::kernelType() == "darwin"
                       ? unless(at::detail::getMPSHooks().isBuilt(), fill(unbuilt, "MPS"))
                       : tr("MPS exists only on a Mac.")},
        {.name = "xpu",
         .title = tr("Intel GPU (XPU)"),
         .reason = unless(at::detail::getXPUHooks().isBuilt(), fill(unbuilt, "XPU"))},
        {.name = "xla",
         .title = tr("TPU or other XLA device"),
         .reason = pjrt::isBuilt() ? unless(!pjrt::pluginPath().isEmpty(),
                                            tr("No PJRT plug-in is named. Set PUPIL_XLA_PLUGIN to its file."))
                                   : fill(unbuilt, "XLA")}};
    if (!torchPluginPath().isEmpty()) {
        kinds.append({.name = "plugin", .title = tr("LibTorch plug-in")});
    }
    return kinds;
}

QList<Device> devicesOfKind(Device kind) {
    if (kind.name == "cpu") {
        return {kind};
    }
    kind.precisions = {realPrecisions.begin(), realPrecisions.end()};
    if (kind.name == "cuda:0") {
        return cudaGpus(kind);
    }
    if (kind.name == "mps") {
        kind.reason =
            unless(at::detail::getMPSHooks().hasMPS(),
                   tr("This Mac has no GPU that MPS supports. Update macOS, if it has an Apple chip."));
    } else if (kind.name == "xpu") {
        kind.reason =
            unless(at::detail::getXPUHooks().hasXPU(),
                   tr("No Intel GPU with a working driver was found. Install Intel's compute driver."));
    } else if (kind.name == "xla") {
        kind.title = fill("XLA (%1)", pjrt::platform());
        kind.libraries = {pjrt::version()};
    } else {
        kind.title = fill(tr("Plug-in (%1)"),
                          QString::fromStdString(c10::DeviceTypeName(torchDevice(kind.name).type(), true)));
    }
    return {kind};
}

QString deviceOfWorker(const QString& name, int localRank) {
    const int gpus = name.startsWith("cuda:") ? at::detail::getCUDAHooks().deviceCount() : 0;
    return gpus > 0 ? fill("cuda:%1", (name.section(u':', 1).toInt() + localRank) % gpus) : name;
}

QString torchPluginPath() {
    return qEnvironmentVariable("PUPIL_TORCH_PLUGIN");
}

} // namespace pupil
