#include "core/task/model_file.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QJsonDocument>

namespace pupil {

QJsonObject metadataFor(const QString& task, QJsonObject description) {
    description["task"] = task;
    return {{"format", "pt"},
            {"pupil_version", QString::number(modelFormatVersion)},
            {"pupil", QString::fromUtf8(QJsonDocument(description).toJson(QJsonDocument::Compact))}};
}

ModelDescription descriptionIn(const QJsonObject& metadata) {
    const int version = metadata["pupil_version"].toString().toInt();
    if (version < 1) {
        throw Error(
            tr("This file holds weights, but is not a model that Pupil trained."),
            tr("Choose the model.safetensors of a run, or train with this file as the starting weights."),
            Error::Kind::Unsupported);
    }
    requireKnownFormat(version, modelFormatVersion, tr("model"));
    const QJsonValue json = QJsonDocument::fromJson(metadata["pupil"].toString().toUtf8()).object();
    if (!json["task"].isString()) {
        throw damagedDescription();
    }
    return {.task = json["task"].toString(), .json = json, .version = version};
}

Error damagedDescription() {
    return {tr("The model's description is damaged."), tr("Copy the file again from its source."),
            Error::Kind::Damaged};
}

} // namespace pupil
