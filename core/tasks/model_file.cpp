#include "core/tasks/model_file.h"

#include "core/base/files.h"

#include <QJsonDocument>

namespace pupil {

QJsonObject metadataFor(TaskKind task, QJsonObject description) {
    description["task"] = keyOf(taskChoices, task);
    return {{"format", "pt"},
            {"pupil_version", QString::number(modelFormatVersion)},
            {"pupil", QString::fromUtf8(QJsonDocument(description).toJson(QJsonDocument::Compact))}};
}

void requireModelFor(TaskKind wanted, TaskKind task) {
    if (task != wanted) {
        throw Error(fill(tr("This model is for %1."), titleOf(taskChoices, task)),
                    fill(tr("Choose one that is for %1."), titleOf(taskChoices, wanted)));
    }
}

ModelDescription descriptionIn(const QJsonObject& metadata) {
    const int version = metadata["pupil_version"].toString().toInt();
    if (version < 1) {
        throw Error(
            tr("This file holds weights, but is not a model that Pupil trained."),
            tr("Choose the model.safetensors of a run, or train with this file as the starting weights."));
    }
    requireKnownFormat(version, modelFormatVersion, tr("model"));
    const QJsonValue json = QJsonDocument::fromJson(metadata["pupil"].toString().toUtf8()).object();
    if (!json["task"].isString()) {
        throw damagedDescription();
    }
    return {
        .task = valueOf(taskChoices, json["task"].toString(), tr("task")), .json = json, .version = version};
}

Error damagedDescription() {
    return {tr("The model's description is damaged."), tr("Copy the file again from its source.")};
}

} // namespace pupil
