#include "core/device/device.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/kernels/kernels.h"

#include <ATen/Context.h>

#include <algorithm>

namespace pupil {
namespace {

QString absence(bool built, bool present, const QString& backEnd, const QString& missing) {
    if (!built) {
        return fill(tr("This build of Pupil has no %1 support."), backEnd);
    }
    return present ? QString() : missing;
}

} // namespace

QList<Device> listDevices() {
    QList<Device> devices{
        {.name = "cpu", .title = tr("CPU"), .hasBfloat16 = kernels::processorHasBfloat16()}};

    const auto& cuda = at::detail::getCUDAHooks();
    const int cards = cuda.hasCUDA() ? cuda.deviceCount() : 0;
    for (int i = 0; i < std::max(cards, 1); ++i) {
        devices.append({.name = fill("cuda:%1", i),
                        .title = fill(tr("NVIDIA card %1 (CUDA)"), i),
                        .reason = absence(cuda.isBuilt(), cards > 0, "CUDA",
                                          tr("No NVIDIA card with a working driver was found.")),
                        .hasBfloat16 = cards > 0 && cuda.supportsBFloat16ConvolutionWithCuDNNv8()});
    }
    const auto& mps = at::detail::getMPSHooks();
    devices.append({.name = "mps",
                    .title = tr("Apple GPU (MPS)"),
                    .reason = QSysInfo::kernelType() == "darwin"
                                  ? absence(mps.isBuilt(), mps.hasMPS(), "MPS",
                                            tr("This Mac has no GPU that MPS supports."))
                                  : tr("MPS exists only on a Mac.")});
    const auto& xpu = at::detail::getXPUHooks();
    devices.append({.name = "xpu",
                    .title = tr("Intel GPU (XPU)"),
                    .reason = absence(xpu.isBuilt(), xpu.hasXPU(), "XPU",
                                      tr("No Intel GPU with a working driver was found."))});
    return devices;
}

Device chooseDevice(const QString& name, const QList<Device>& devices) {
    const QString wanted = name.toLower() == "cuda" ? "cuda:0" : name.toLower();
    QStringList usable{"auto"};
    for (const Device& device : devices) {
        if (device.isUsable()) {
            if (wanted == device.name || (wanted == "auto" && device.name != "cpu")) {
                return device;
            }
            usable << device.name;
        }
    }
    if (wanted == "auto") {
        return chooseDevice("cpu", devices);
    }
    const auto known = std::ranges::find(devices, wanted, &Device::name);
    throw Error(known == devices.end() ? fill(tr("There is no device \"%1\"."), name)
                                       : fill(tr("The device %1 cannot be used. %2"), name, known->reason),
                fill(tr("Choose from %1."), usable.join(", ")));
}

} // namespace pupil
