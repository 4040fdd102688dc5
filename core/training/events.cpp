#include "core/training/events.h"

namespace pupil {
namespace {

QJsonObject fields(const NoticeEvent& event) {
    return {{"event", "notice"}, {"text", event.text}};
}

QJsonObject fields(const StartEvent& event) {
    return {{"event", "start"},
            {"device", event.device},
            {"epochs", event.epochs},
            {"steps_per_epoch", event.stepsPerEpoch},
            {"guessing_loss", event.guessingLoss},
            {"continues", event.continues},
            {"workers", event.workers},
            {"precision", event.precision},
            {"task", event.task},
            {"measure", QString(event.measure.key)}};
}

QJsonObject fields(const TrialEvent& event) {
    return withMetrics({{"event", "trial"},
                        {"title", event.title},
                        {"count", event.heldOut.count},
                        {"kept", event.isKept},
                        {"seconds", event.seconds}},
                       event.heldOut);
}

QJsonObject fields(const SampleEvent& event) {
    return {{"event", "samples"}, {"step", event.step}, {"jpeg", QString::fromLatin1(event.jpeg.toBase64())}};
}

QJsonObject fields(const Profile& profile) {
    QJsonObject json = toJson(profile);
    json["event"] = "profile";
    return json;
}

QJsonObject fields(const StepEvent& event) {
    QJsonObject json{{"event", "step"},
                     {"step", event.step},
                     {"loss", event.loss},
                     {"smooth_loss", event.smoothLoss},
                     {"lr", event.rate},
                     {"images_per_second", event.imagesPerSecond},
                     {"seconds_left", event.secondsLeft}};
    if (event.rivalLoss) {
        json["rival_loss"] = *event.rivalLoss;
    }
    return json;
}

QJsonObject fields(const EpochEvent& event) {
    return withMetrics({{"event", "epoch"},
                        {"epoch", event.epoch},
                        {"step", event.step},
                        {"frozen", event.frozen},
                        {"train_loss", event.trainLoss},
                        {"seconds", event.seconds},
                        {"tuning", event.tuning ? withMetrics({{"count", event.tuning->count}}, *event.tuning)
                                                : QJsonValue()}},
                       event.valid);
}

} // namespace

QJsonObject toJson(const Event& event) {
    return std::visit([](const auto& kind) { return fields(kind); }, event);
}

std::optional<Event> eventFromJson(const QJsonValue& json) {
    const QString kind = json["event"].toString();
    if (kind == "notice") {
        return NoticeEvent{json["text"].toString()};
    }
    if (kind == "start") {
        return StartEvent{.device = json["device"].toString(),
                          .epochs = json["epochs"].toInt(),
                          .stepsPerEpoch = std::max(1, json["steps_per_epoch"].toInt()),
                          .guessingLoss = json["guessing_loss"].toDouble(),
                          .continues = json["continues"].toBool(),
                          .workers = json["workers"].toInt(1),
                          .precision = json["precision"].toString("fp32"),
                          .task = json["task"].toString(),
                          .measure = measureNamed(json["measure"].toString())};
    }
    if (kind == "trial") {
        return TrialEvent{.title = json["title"].toString(),
                          .heldOut = metricsFromJson(json),
                          .isKept = json["kept"].toBool(),
                          .seconds = json["seconds"].toDouble()};
    }
    if (kind == "samples") {
        return SampleEvent{.step = json["step"].toInteger(),
                           .jpeg = QByteArray::fromBase64(json["jpeg"].toString().toLatin1())};
    }
    if (kind == "profile") {
        return profileFromJson(json);
    }
    if (kind == "step") {
        return StepEvent{.step = json["step"].toInteger(),
                         .loss = json["loss"].toDouble(),
                         .smoothLoss = json["smooth_loss"].toDouble(),
                         .rate = json["lr"].toDouble(),
                         .imagesPerSecond = json["images_per_second"].toDouble(),
                         .secondsLeft = json["seconds_left"].toDouble(),
                         .rivalLoss = json["rival_loss"].isDouble()
                                          ? std::optional(json["rival_loss"].toDouble())
                                          : std::nullopt};
    }
    if (kind == "epoch") {
        return EpochEvent{.epoch = json["epoch"].toInt(),
                          .step = json["step"].toInteger(),
                          .frozen = json["frozen"].toBool(),
                          .trainLoss = json["train_loss"].toDouble(qQNaN()),
                          .valid = metricsFromJson(json),
                          .seconds = json["seconds"].toDouble(),
                          .tuning = json["tuning"].isObject() ? std::optional(metricsFromJson(json["tuning"]))
                                                              : std::nullopt};
    }
    return {};
}

QString placeText(const StartEvent& start) {
    return start.device + (start.precision == "fp32" ? QString() : fill(tr(" in %1"), start.precision)) +
           (start.workers > 1 ? fill(tr(" with %1 workers"), start.workers) : QString());
}

QStringList trialTableHeaders(Measure measure) {
    return {tr("Tried"), tr("Images"), tr("Loss"), tr(measure.title), tr("Verdict")};
}

QStringList trialTableRow(const TrialEvent& trial) {
    return {trial.title, toText(trial.heldOut.count), QString::number(trial.heldOut.loss, 'f', 3),
            scoreText(trial.heldOut), trial.isKept ? tr("kept") : tr("dropped")};
}

QStringList epochTableHeaders(Measure measure) {
    return {tr("Epoch"), tr("Training loss"), tr("Validation loss"), tr(measure.title), tr("Time")};
}

QStringList epochTableRow(const EpochEvent& epoch, const StartEvent& start) {
    const QString before = start.continues ? tr("At the start") : tr("Linear probe");
    return {epoch.epoch == 0 ? before : fill(epoch.frozen ? tr("%1 (frozen)") : "%1", epoch.epoch),
            std::isnan(epoch.trainLoss) ? "–" : QString::number(epoch.trainLoss, 'f', 3),
            QString::number(epoch.valid.loss, 'f', 3), scoreText(epoch.valid), durationText(epoch.seconds)};
}

} // namespace pupil
