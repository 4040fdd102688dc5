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
            {"steps_per_epoch", event.stepsPerEpoch}};
}

QJsonObject fields(const StepEvent& event) {
    return {{"event", "step"},
            {"step", event.step},
            {"loss", event.loss},
            {"smooth_loss", event.smoothLoss},
            {"lr", event.rate},
            {"images_per_second", event.imagesPerSecond},
            {"seconds_left", event.secondsLeft}};
}

QJsonObject fields(const EpochEvent& event) {
    return {{"event", "epoch"},
            {"epoch", event.epoch},
            {"step", event.step},
            {"frozen", event.frozen},
            {"train_loss", event.trainLoss},
            {"valid_loss", event.valid.loss},
            {"accuracy", event.valid.accuracy},
            {"seconds", event.seconds}};
}

} // namespace

QJsonObject toJson(const Event& event) {
    return std::visit([](const auto& kind) { return fields(kind); }, event);
}

} // namespace pupil
