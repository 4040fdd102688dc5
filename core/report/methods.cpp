#include "core/report/methods.h"

#include "core/task/task_definition.h"

namespace pupil {
namespace {

QString methodsWith(const QStringList& onData, const Plan& plan, FileNames names) {
    const Settings& settings = plan.settings;
    const QString software = fill(
        tr("The software was Pupil %1 (device %2, %3, seed %4)."), PUPIL_VERSION, settings.machine.device,
        keyOf(precisionChoices, settings.machine.precision), settings.training.seed);
    return (onData + settings.definition().methods(plan, names) + QStringList{software}).join(u' ');
}

} // namespace

QString methodsOf(const Plan& plan, FileNames names) {
    return methodsWith(plan.data->methods(0), plan, names);
}

QString methodsOf(const CrossValidation& result, FileNames names) {
    return methodsWith(result.data->methods(static_cast<int>(result.folds.size())), result.plan, names);
}

} // namespace pupil
