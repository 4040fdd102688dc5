#pragma once

#include "core/base/task_kind.h"
#include "core/device/precision.h"
#include "core/imaging/augmentation.h"
#include "core/models/architecture.h"
#include "core/training/schedule.h"

#include <QJsonObject>

#include <optional>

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

inline constexpr QLatin1StringView automaticModel("auto");
inline constexpr QLatin1StringView pretrainedWeights("pretrained");
inline constexpr QLatin1StringView noWeights("none");
inline constexpr int epochLimit = 10'000;
inline constexpr int batchLimit = 1'000'000;
inline constexpr int threadLimit = 256;
inline constexpr int workerLimit = 4096;
inline constexpr int cacheMegabyteLimit = 1 << 20;

/// Everything that decides a run, apart from its data. Pupil chooses what is left unset: see recipe.h.
struct TrainingConfig {
    TaskKind task = TaskKind::Images;
    Preset preset = Preset::Balanced;
    QString model = automaticModel;      ///< See backboneOf().
    QString weights = pretrainedWeights; ///< Or noWeights, or the path of a safetensors file.
    bool continues = false;              ///< `weights` is a trained model, which goes on with its head.
    std::optional<Head> head; ///< A head that is named starts at random; Pupil's own choice is solved.
    std::optional<int> size;  ///< The input's width, and unless `height` says otherwise its height.
    std::optional<int> height;
    Resize resize = Resize::Squish;
    QRectF region;           ///< As in Framing.
    std::optional<int> tile; ///< As in Framing.
    Augmentation augmentation = augmentationPresets.front().value;
    std::optional<int> batchSize;
    std::optional<int> epochs; ///< Fine-tune adds its frozen epochs before these.
    std::optional<RateRange> rate;
    Schedule schedule = Schedule::FineTune;
    std::optional<double> pctStart;  ///< Share of the run that warms up, or for flat-cosine stays flat.
    std::optional<int> freezeEpochs; ///< For fine-tune.
    bool freeze = false;             ///< Keeps the body frozen throughout.
    std::optional<bool> progressive; ///< Begins on smaller pictures.
    double weightDecay = 0.01;
    bool balance = false;      ///< Weighs the loss so that rare classes count as much as common ones.
    double threshold = 0.5;    ///< For multi-label data.
    double labelSmoothing = 0; ///< The share of each label that is spread over all classes.
    double mixUp = 0; ///< Blends pairs of pictures and their labels, by shares drawn from Beta(mixUp, mixUp).
    int patience = 0; ///< Stops after this many epochs with no new best; 0 never does.
    Keep keep = Keep::Best;
    double tuningShare = 0.1; ///< Of the training data, held back to choose the best epoch on.
    QString device = "auto";
    Precision precision = Precision::Auto;
    int workers = 1; ///< Processes that share each batch. Under mpirun or srun, those that it starts.
    /// Trains in another process. Unset: in the window on any device but the CPU, and elsewhere after a
    /// crash.
    std::optional<bool> separate;
    /// The most pictures in one pass. A larger batch is split, and its gradients are added up.
    std::optional<int> microBatch;
    quint32 seed = 0;
    std::optional<int> threads; ///< LibTorch's, in each worker. Another number rounds sums differently.
    std::optional<int> loaderThreads;
    int cacheMegabytes = 256; ///< Memory for decoded pictures; the rest go to the disk.
    std::optional<int> checkpointSeconds;
    Filter filter = Filter::Dot;
    int factors = 50; ///< Of each user and each item.
    QString normal;   ///< For anomalies: the class to learn from. If it is empty, Pupil goes by the names.

    [[nodiscard]] bool isFromScratch() const { return weights == noWeights; }
    [[nodiscard]] Reading reading() const;
    bool operator==(const TrainingConfig&) const = default;
};

/// The keys of the settings that say where a run is done, and not what it does.
inline constexpr std::array machineSettings{"device",      "precision", "workers",        "separate",
                                            "micro_batch", "threads",   "loader_threads", "cache_mb"};

[[nodiscard]] QJsonObject withoutMachineSettings(QJsonObject settings);
/// Whether a task heeds the setting of that key. Letter case and punctuation do not matter.
[[nodiscard]] bool appliesTo(const QString& key, TaskKind task);
[[nodiscard]] bool appliesTo(const QString& key, const TrainingConfig& config); ///< Tiles rule out more.

/// The model that is named, or else Pupil's choice.
[[nodiscard]] const Backbone& backboneOf(const TrainingConfig& config);

/// With the settings whose good values depend on the task unset again.
[[nodiscard]] TrainingConfig withTask(TrainingConfig config, TaskKind task);
/// With the settings that a preset decides unset again.
[[nodiscard]] TrainingConfig withPreset(TrainingConfig config, Preset preset);

/// Throws an Error that names the first setting out of range.
void validate(const TrainingConfig& config);
void requireWithin(const QString& setting, std::optional<double> value, double low, double high);

/// Reads "1e-3" or "1e-6:1e-4". Throws an Error otherwise.
[[nodiscard]] RateRange parseRate(const QString& text);
[[nodiscard]] QString rateText(RateRange rate);

[[nodiscard]] QJsonObject toJson(const Augmentation& augmentation);
[[nodiscard]] QJsonObject toJson(const TrainingConfig& config);
/// `config` with the settings that `json` has. Throws an Error for an unknown key or a wrong value.
[[nodiscard]] TrainingConfig withJson(TrainingConfig config, const QJsonObject& json);
[[nodiscard]] TrainingConfig readConfig(const QString& path,
                                        const TrainingConfig& base = {}); ///< The same, from a file.

} // namespace pupil
