#include "core/runs/checkpoint.h"

#include "core/nn/weights.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace pupil {
namespace {

const std::string bestPrefix = std::string(checkpointPrefix) + "best.";

constexpr auto sums = std::to_array<std::pair<const char*, double Position::*>>(
    {{"samples", &Position::samples},
     {"step_seconds", &Position::stepSeconds},
     {"running_loss", &Position::runningLoss},
     {"running_rival_loss", &Position::runningRivalLoss},
     {"epoch_samples", &Position::epochSamples},
     {"epoch_loss", &Position::epochLoss},
     {"epoch_seconds", &Position::epochSeconds}});

} // namespace

void writeCheckpoint(const QString& path, const Checkpoint& checkpoint, const QJsonObject& metadata) {
    QJsonArray epochs;
    for (const EpochEvent& epoch : checkpoint.epochs) {
        epochs << toJson(epoch);
    }
    QJsonObject json{{"step", checkpoint.position.step},
                     {"epoch", checkpoint.position.epoch},
                     {"epochs", epochs},
                     {"log_bytes", checkpoint.logBytes},
                     {"seconds", checkpoint.seconds}};
    for (const auto& [key, sum] : sums) {
        json[key] = checkpoint.position.*sum;
    }
    TensorFile file{.tensors = checkpoint.task, .metadata = metadata};
    file.metadata["checkpoint"] = QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
    for (const auto& [name, tensor] : checkpoint.best) {
        file.tensors[bestPrefix + name] = tensor;
    }
    writeTensors(path, file);
}

Checkpoint readCheckpoint(const QString& path) {
    const TensorFile file = parseTensors(readTensorFile(path));
    const QJsonValue json = QJsonDocument::fromJson(file.metadata["checkpoint"].toString().toUtf8()).object();
    Checkpoint checkpoint{.position = {.step = json["step"].toInteger(), .epoch = json["epoch"].toInt()},
                          .logBytes = json["log_bytes"].toInteger(),
                          .seconds = json["seconds"].toDouble()};
    if (checkpoint.position.step <= 0) {
        throw Error(tr("This is not a checkpoint."), {}, Error::Kind::Damaged);
    }
    for (const auto& [key, sum] : sums) {
        checkpoint.position.*sum = json[key].toDouble();
    }
    for (const QJsonValue entry : json["epochs"].toArray()) {
        if (const Event event = eventFromJson(entry).value_or(Event());
            std::holds_alternative<EpochEvent>(event)) {
            checkpoint.epochs << std::get<EpochEvent>(event);
        }
    }
    for (const auto& [name, tensor] : file.tensors) {
        (name.starts_with(bestPrefix) ? checkpoint.best[name.substr(bestPrefix.size())]
                                      : checkpoint.task[name]) = tensor;
    }
    return checkpoint;
}

} // namespace pupil
