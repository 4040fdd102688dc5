#pragma once

// What a run tells the world. The window plots it, the command line prints it, the run folder keeps it.

#include "core/metrics/assessment.h"
#include "core/metrics/measure.h"
#include "core/training/profile.h"

#include <QJsonObject>
#include <QStringList>

#include <functional>
#include <optional>
#include <variant>

namespace pupil {

struct NoticeEvent {
    QString text;
};

/// Something that the search for a recipe has tried, before the start.
struct TrialEvent {
    QString title;
    Metrics heldOut; ///< Cross-validated on training data.
    bool isKept = false;
    double seconds = 0; ///< Since the search began.
};

struct StartEvent {
    QString device;
    int epochs = 0;
    int stepsPerEpoch = 0;
    double guessingLoss = 0; ///< Of a model that holds all answers equally likely; 0 if unknown.
    bool continues = false;  ///< Epoch 0 is the model that it starts from.
    int workers = 1;
    QString precision = "fp32";
    QString task; ///< Its key.
    Measure measure = measures::accuracy;
};

struct StepEvent {
    qint64 step = 0; ///< Steps done, this one included.
    double loss = 0;
    double smoothLoss = 0; ///< A running mean over about 50 steps.
    double rate = 0;       ///< The head's.
    double imagesPerSecond = 0;
    double secondsLeft = 0;
    /// Of a second network that is trained against the first, as a running mean.
    std::optional<double> rivalLoss;
};

/// What the model makes at present.
struct SampleEvent {
    qint64 step = 0;
    QByteArray jpeg;
};

struct EpochEvent {
    int epoch = 0; ///< From 1. A linear probe or a continued model is told of as epoch 0.
    qint64 step = 0;
    bool frozen = false;
    double trainLoss = 0; ///< The mean over the epoch. NaN for a continued model's epoch 0.
    Metrics valid;
    double seconds = 0;
    /// On training data that is held back. This alone decides which epoch is the best.
    std::optional<Metrics> tuning;
};

using Event = std::variant<NoticeEvent, StartEvent, StepEvent, EpochEvent, Profile, SampleEvent, TrialEvent>;
using EventSink = std::function<void(const Event&)>;

[[nodiscard]] QJsonObject toJson(const Event& event);
[[nodiscard]] std::optional<Event> eventFromJson(const QJsonValue& json); ///< None if it is of no known kind.

// For people.
[[nodiscard]] QString placeText(const StartEvent& start);
[[nodiscard]] QStringList trialTableHeaders(Measure measure);
[[nodiscard]] QStringList trialTableRow(const TrialEvent& trial);
[[nodiscard]] QStringList epochTableHeaders(Measure measure);
[[nodiscard]] QStringList epochTableRow(const EpochEvent& epoch, const StartEvent& start);

} // namespace pupil
