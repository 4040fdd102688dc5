#include "core/records/run_record.h"

#include "core/base/files.h"
#include "core/records/run_files.h"

#include <QJsonArray>

namespace pupil {
namespace {

QJsonObject toJson(const RunRecord::Outcome& outcome) {
    QJsonArray diagnoses;
    for (const auto& [kind, text] : outcome.diagnoses) {
        diagnoses << QJsonObject{{"kind", keyOf(diagnosisChoices, kind)}, {"text", text}};
    }
    return {{"accuracy", outcome.metrics.accuracy},
            {"valid_loss", outcome.metrics.loss},
            {"epoch", outcome.epoch},
            {"stopped_early", outcome.stoppedEarly},
            {"seconds", outcome.seconds},
            {"images_per_second", outcome.imagesPerSecond},
            {"diagnosis", diagnoses}};
}

RunRecord::Outcome outcomeFromJson(const QJsonValue& json) {
    RunRecord::Outcome outcome{
        .metrics = {.loss = json["valid_loss"].toDouble(), .accuracy = json["accuracy"].toDouble()},
        .epoch = json["epoch"].toInt(),
        .stoppedEarly = json["stopped_early"].toBool(),
        .seconds = json["seconds"].toDouble(),
        .imagesPerSecond = json["images_per_second"].toDouble()};
    for (const QJsonValue entry : json["diagnosis"].toArray()) {
        outcome.diagnoses.append(
            {.kind = valueOf(diagnosisChoices, entry["kind"].toString(), tr("diagnosis")),
             .text = entry["text"].toString()});
    }
    return outcome;
}

} // namespace

QJsonObject toJson(const RunRecord& record) {
    QJsonObject pictures;
    for (const auto& choice : splitChoices) {
        pictures[choice.key] = record.pictures.count(choice.value);
    }
    return {
        {"format", runFormatVersion}, {"began", record.began.toUTC().toString(Qt::ISODateWithMs)},
        {"project", record.project},  {"fingerprint", record.fingerprint},
        {"pictures", pictures},       {"outcome", record.outcome ? toJson(*record.outcome) : QJsonValue()},
        {"failure", record.failure}};
}

RunRecord readRecord(const QString& runPath) {
    const QString path = runPath + run_files::record;
    const QJsonValue json = readJson(path, 1 << 20);
    if (const int format = json["format"].toInt(); format > runFormatVersion) {
        throw Error(
            fill(tr("This run has format %1, and this Pupil reads up to %2."), format, runFormatVersion),
            tr("Update Pupil."))
            .about(path);
    }
    RunRecord record{.began = QDateTime::fromString(json["began"].toString(), Qt::ISODateWithMs),
                     .project = json["project"].toString(),
                     .fingerprint = json["fingerprint"].toString(),
                     .failure = json["failure"].toString()};
    for (const auto& choice : splitChoices) {
        record.pictures.counts.at(static_cast<size_t>(choice.value)) = json["pictures"][choice.key].toInt();
    }
    if (json["outcome"].isObject()) {
        record.outcome = outcomeFromJson(json["outcome"]);
    }
    return record;
}

} // namespace pupil
