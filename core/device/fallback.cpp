#include "core/device/fallback.h"

#include "core/device/backend.h"

#include <QElapsedTimer>

#include <ATen/native/CPUFallback.h>
#include <torch/library.h>

namespace pupil {
namespace {

QMap<QString, Fallback>& counted() {
    thread_local QMap<QString, Fallback> fallbacks;
    return fallbacks;
}

void runOnCpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
    QElapsedTimer timer;
    timer.start();
    at::native::cpu_fallback(op, stack);
    const QString name = QString::fromStdString(op.operator_name().name);
    Fallback& fallback = counted()[name];
    fallback.name = name;
    ++fallback.calls;
    fallback.seconds += static_cast<double>(timer.nsecsElapsed()) * 1e-9;
}

} // namespace

std::vector<c10::OperatorName> operatorsLacking(c10::DispatchKey backend) {
    using enum c10::DispatchKey;
    c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
    std::vector<c10::OperatorName> names = dispatcher.getAllOpNames();
    std::erase_if(names, [&](const c10::OperatorName& name) {
        const auto op = dispatcher.findSchema(name);
        const auto has = [&](c10::DispatchKey key) { return op && op->hasKernelForDispatchKey(key); };
        return !name.name.starts_with("aten::") || !has(CPU) ||
               std::ranges::any_of(std::array{backend, CompositeImplicitAutograd, CompositeExplicitAutograd,
                                              CompositeExplicitAutogradNonFunctional},
                                   has);
    });
    return names;
}

/// One by one, because a back end can have only one fallback for all, and that of MPS throws.
void addCpuFallbacks(c10::DispatchKey backend) {
    static std::mutex mutex;
    // Never destroyed: that would take the kernels away while other threads end.
    static auto* const libraries = new std::map<c10::DispatchKey, torch::Library>;
    const std::scoped_lock lock(mutex);
    const auto [entry, isNew] =
        libraries->try_emplace(backend, torch::Library::IMPL, "aten", backend, __FILE__, __LINE__);
    for (const c10::OperatorName& name :
         isNew ? operatorsLacking(backend) : std::vector<c10::OperatorName>()) {
        entry->second.impl(c10::toString(name).c_str(),
                           torch::CppFunction::makeFromBoxedFunction<&runOnCpu>());
    }
}

QList<Fallback> fallbacksSoFar() {
    QList<Fallback> fallbacks = counted().values();
    std::ranges::sort(fallbacks, std::greater(), &Fallback::seconds);
    return fallbacks;
}

void forgetFallbacks() {
    counted().clear();
}

} // namespace pupil
