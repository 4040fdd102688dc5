#include "core/device/machine.h"

#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <c10/core/thread_pool.h>
#include <opencv2/core/utility.hpp>
#include <torch/csrc/inductor/aoti_torch/c/shim.h>
#include <torch/version.h>

namespace pupil {

Machine thisMachine() {
    const uint64_t torch = aoti_torch_abi_version();
    Machine machine{
        .system = fill("%1 (%2 %3)", QSysInfo::prettyProductName(), QSysInfo::kernelType(),
                       QSysInfo::kernelVersion()),
        .buildArchitecture = QSysInfo::buildCpuArchitecture(),
        .architecture = realArchitecture(),
        .instructions = QString::fromStdString(at::get_cpu_capability()),
        .cores = QThread::idealThreadCount(),
        .memory = usableMemory(),
        .gpuMakers = gpuMakers(),
        .versions = {{"Pupil", {}, PUPIL_VERSION},
                     {"LibTorch",
                      fill("%1.%2.%3", TORCH_VERSION_MAJOR, TORCH_VERSION_MINOR, TORCH_VERSION_PATCH),
                      fill("%1.%2.%3", torch >> 56, (torch >> 48) & 0xff, (torch >> 40) & 0xff)},
                     {"Qt", QT_VERSION_STR, qVersion()},
                     {"OpenCV", CV_VERSION, QString::fromStdString(cv::getVersionString())}}};
    if (const QString driver = nvidiaDriver(); !driver.isEmpty()) {
        machine.versions.append({.name = "NVIDIA driver", .loaded = driver});
    }
    return machine;
}

int threadsAlone() {
    static const int alone = at::get_num_threads();
    return alone;
}

int threadsForEachOf(int workers) {
    // Under a launcher, LibTorch's own choice is one thread, and a worker may be bound to some of the cores.
    const auto cores = static_cast<int>(c10::TaskThreadPoolBase::defaultNumThreads());
    return std::clamp(cores / workers, 1, QThread::idealThreadCount());
}

} // namespace pupil
