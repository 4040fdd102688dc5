#include "core/runs/kinds.h"

#include "core/tasks/model_file.h"
#include "core/tasks/network_task.h"

namespace pupil {
namespace {

Kind kindFor(TaskKind task) {
    constexpr std::array byTask{pictureKind, tableKind, tableKind, generationKind, anomalyKind};
    static_assert(byTask.size() == taskChoices.size());
    return byTask.at(static_cast<size_t>(task))();
}

} // namespace

Error foreignModel() {
    return {tr("The model in the run's folder is not the one that the run made."),
            tr("Put its own back, or train a new run.")};
}

SubjectPointer readSubject(TaskKind task, const QString& runPath, Job& job) {
    return kindFor(task).read(runPath, job);
}

std::unique_ptr<NetworkTask> joinTask(const Invitation& invitation, Job& job) {
    return kindFor(invitation.config.task).join(invitation, job);
}

Model modelFrom(const QByteArray& fileBytes, const QString& device) {
    return kindFor(descriptionIn(parseMetadata(fileBytes)).task).open(fileBytes, device);
}

TaskKind taskOf(const Model& model) {
    if (const auto* table = std::get_if<TableModel>(&model)) {
        return table->card().task;
    }
    const auto* classifier = std::get_if<Classifier>(&model);
    return classifier != nullptr ? classifier->card().task() : TaskKind::Generate;
}

Model foundAt(const Model& model, const QString& path) {
    if (const auto* table = std::get_if<TableModel>(&model)) {
        return table->foundAt(path);
    }
    const auto* classifier = std::get_if<Classifier>(&model);
    return classifier != nullptr ? classifier->foundAt(path) : model;
}

Model openModelFor(TaskKind task, const QString& path) try {
    Model model = openModel(path);
    requireModelFor(task, taskOf(model));
    return model;
} catch (const Error& error) {
    throw error.about(path);
}

Model openModel(const QString& path, const QString& device) try {
    return foundAt(modelFrom(readTensorFile(path), device), path);
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
