#pragma once

#include "core/device/precision.h"
#include "core/training/schedule.h"
#include "core/training/setting.h"

namespace pupil {

enum class Schedule { FineTune, OneCycle, Sgdr, FlatCosine, Constant };

inline constexpr std::array scheduleChoices{
    Choice{Schedule::FineTune, "fine-tune", QT_TR_NOOP("Fine-tune")},
    Choice{Schedule::OneCycle, "one-cycle", QT_TR_NOOP("One-cycle")},
    Choice{Schedule::Sgdr, "sgdr", QT_TR_NOOP("SGDR (warm restarts)")},
    Choice{Schedule::FlatCosine, "flat-cos", QT_TR_NOOP("Flat, then cosine")},
    Choice{Schedule::Constant, "constant", QT_TR_NOOP("Constant")},
};

/// How much time to spend. It decides only the settings that are left unset.
enum class Preset { Quick, Balanced, Best };

inline constexpr std::array presetChoices{
    Choice{Preset::Quick, "quick", QT_TR_NOOP("Quick")},
    Choice{Preset::Balanced, "balanced", QT_TR_NOOP("Balanced")},
    Choice{Preset::Best, "best", QT_TR_NOOP("Best")},
};

/// Which epoch's weights become the run's model.
enum class Keep { Best, Last };

inline constexpr std::array keepChoices{
    Choice{Keep::Best, "best", QT_TR_NOOP("The best epoch")},
    Choice{Keep::Last, "last", QT_TR_NOOP("The last epoch")},
};

inline constexpr QLatin1StringView pretrainedWeights("pretrained");
inline constexpr QLatin1StringView noWeights("none");
inline constexpr int epochLimit = 10'000;
inline constexpr int batchLimit = 1'000'000;
inline constexpr int threadLimit = 256;
inline constexpr int workerLimit = 4096;
inline constexpr int cacheMegabyteLimit = 1 << 20;

/// What every run has. The plan chooses what is left unset.
struct TrainingSettings {
    Preset preset = Preset::Balanced;
    std::optional<double> minutes;       ///< A budget of time, in place of the preset's.
    QString weights = pretrainedWeights; ///< Or noWeights, or the path of a safetensors file.
    bool continues = false;              ///< `weights` is a trained model, which goes on with its head.
    std::optional<int> batchSize;
    std::optional<int> epochs;
    std::optional<RateRange> rate;
    Schedule schedule = Schedule::FineTune;
    std::optional<double> pctStart;
    double weightDecay = 0.01;
    int patience = 0; ///< 0 turns early stopping off.
    Keep keep = Keep::Best;
    double tuningShare = 0.1;
    quint32 seed = 0;
    std::optional<int> checkpointSeconds;

    [[nodiscard]] bool isFromScratch() const { return weights == noWeights; }
    [[nodiscard]] QList<Setting> declare();
    bool operator==(const TrainingSettings&) const = default;
};

/// Where a run is done, and not what it does.
struct MachineSettings {
    QString device = "auto";
    Precision precision = Precision::Auto;
    int workers = 1; ///< Under mpirun or srun, those that it starts.
    /// Unset: in the window on any device but the CPU, and elsewhere after a crash.
    std::optional<bool> separate;
    std::optional<int> microBatch;
    std::optional<int> threads; ///< Another number rounds sums differently.
    std::optional<int> loaderThreads;
    int cacheMegabytes = 256;

    [[nodiscard]] QList<Setting> declare();
    bool operator==(const MachineSettings&) const = default;
};

[[nodiscard]] QJsonObject withoutMachineSettings(QJsonObject settings);

/// Reads "1e-3" or "1e-6:1e-4". Throws an Error otherwise.
[[nodiscard]] RateRange parseRate(const QString& text);
[[nodiscard]] QString rateText(RateRange rate);

} // namespace pupil
