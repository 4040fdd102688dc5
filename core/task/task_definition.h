#pragma once

#include "core/annotations/annotation.h"
#include "core/base/summary.h"
#include "core/dataset/readiness.h"
#include "core/metrics/measure.h"
#include "core/task/plan.h"
#include "core/training/events.h"

namespace pupil {

class DataSource;
class Predictor;
class Trainer;
struct WorkerSetup;

/// Of the training images' places. An object's size is the side of the square of its area, and a class's its
/// thickness.
struct ObjectFacts {
    struct Sizes {
        double small = 32; ///< That a tenth are below, or the median of the smallest class if that is less.
        double typical = 32;
        double large = 32; ///< The longer side that only a fiftieth exceed.
        double spread = 0; ///< Among images, of the logarithm of their typical object's size.
        bool operator==(const Sizes&) const = default;
    };
    Sizes pixels;
    Sizes shares{.small = 0.1, .typical = 0.1, .large = 0.1}; ///< Of their image's longer side.
    int classes = 0;
    double meanPixels = 224 * 224; ///< Of an image.
    bool isOneShape = true;        ///< Nearly all images have about the typical one's proportions.
    bool isOneSize = true;         ///< And its size.
    bool isOneLength = true;       ///< Or about its longer side.
    bool isGrey = false;
    /// Every image shows the same two classes, so that brightness itself need tell nothing, and some have a
    /// dark ground.
    bool areOneKindOnDark = false;
    bool areStrokes = false; ///< Masks leave most pixels unknown.
    bool operator==(const ObjectFacts&) const = default;
};

/// What a recipe needs to know of the data.
struct DataFacts {
    int trainingCount = 0;
    QSize typicalSize{224, 224}; ///< Of the image whose longer side is the median.
    ObjectFacts objects;

    [[nodiscard]] int typicalSide() const { return std::max(typicalSize.width(), typicalSize.height()); }
    bool operator==(const DataFacts&) const = default;
};

/// The data as a task would use it.
struct DataOutline {
    Readiness readiness;
    SplitCounts counts;
    DataFacts facts;
    Measure measure = measures::accuracy; ///< That a run would be judged by.
    QString grouping;                     ///< As from TrainingData.
    QJsonObject details;                  ///< For the task's own views.
};

/// All that the rest of Pupil knows of a task. It has no state, and any thread may use it. Tasks derive from
/// ImageTask or TableTask, which bring the data.
class TaskDefinition {
public:
    struct Info {
        const char* key;   ///< In flags and files: never changes.
        const char* title; ///< Within a sentence, as in "image classification". Pass it through QT_TR_NOOP.
        QList<AnnotationKind> learnsFrom; ///< None if it needs no labels.
        QList<SettingInfo> settings;      ///< Those that it adds, from infoOn().
        QStringList ignoredSettings; ///< The keys of those that every run has, and that mean nothing to it.
        QList<Measure> measures;     ///< Those that it defines itself.
        bool crossValidates = false;
    };

    explicit TaskDefinition(Info info) : m_info(std::move(info)) {}
    TaskDefinition(const TaskDefinition&) = delete;
    TaskDefinition& operator=(const TaskDefinition&) = delete;
    virtual ~TaskDefinition() = default;

    [[nodiscard]] const Info& info() const { return m_info; }
    [[nodiscard]] QString key() const { return m_info.key; }
    [[nodiscard]] QString title() const { return tr(m_info.title); }

    // Its data.
    [[nodiscard]] AnnotationKind annotated() const { ///< As in Dataset.
        const AnnotationKind first = m_info.learnsFrom.value(0);
        return isOfPlaces(first) ? first : AnnotationKind::Classes;
    }
    [[nodiscard]] virtual QString noun() const = 0;                   ///< What it learns from, in the plural.
    [[nodiscard]] virtual QLatin1StringView snapshotFile() const = 0; ///< One of run_files.
    [[nodiscard]] virtual DataPointer readData(const QString& runPath,
                                               Job& job) const = 0; ///< From that file.
    [[nodiscard]] virtual QString
    sourceOfRun(const QString& runPath) const = 0; ///< Without reading the data.
    /// Throws an Error if the source is not of the kind that it reads.
    [[nodiscard]] virtual DataPointer load(DataSource& source, const Settings& settings) const = 0;
    /// Quick, and it reads no file. What rules a run out is in the readiness, and is not thrown.
    [[nodiscard]] virtual DataOutline outline(const TrainingData& data, const Settings& settings,
                                              Job& job) const = 0;

    // Its settings.
    /// Whether a setting that it has matters, given the others.
    [[nodiscard]] virtual bool heeds(const QString& /*key*/, const Settings& /*settings*/) const {
        return true;
    }
    virtual void validate(const Settings& /*settings*/) const {} ///< Beyond the range of each.
    /// Unsets those of its own that a preset decides.
    virtual void leaveToPreset(Settings& /*settings*/) const {}
    /// `settings` for training on from a model of its own. By default it throws an Error.
    [[nodiscard]] virtual Settings continuing(const Settings& settings, const QString& modelPath) const;
    [[nodiscard]] virtual bool runsOnXla(const Settings& /*settings*/) const { return false; }
    /// The network's name, for the queue. Empty if there is no choice of one.
    [[nodiscard]] virtual QString networkTitle(const Settings& /*settings*/) const { return {}; }

    // Its runs.
    /// Arithmetic alone, so that the window can show it as settings change.
    [[nodiscard]] virtual Recipe recipe(const Settings& settings, const DataFacts& facts) const = 0;
    /// The part of a plan that needs neither weights nor a device and is quick: the data as a run would use
    /// it, and what follows from that. A queued run keeps it. Throws an Error if the data rules the run out.
    /// By default it has the data as it is, recipe() and the outline's warnings.
    [[nodiscard]] virtual Plan draft(const DataPointer& data, const Settings& settings, Job& job) const;
    /// Decides all that is its own, once the device is known; makePlan() adds the recipe's batch size, epochs
    /// and rate, and the machine.
    [[nodiscard]] virtual Plan plan(const DataPointer& data, const Settings& settings, Job& job) const {
        return draft(data, settings, job);
    }
    /// Settles an open plan by tests on the training data alone, and tells the sink of each. The run began at
    /// `began` on the job's clock. If the job is finishing early, the best so far will do.
    [[nodiscard]] virtual Plan search(const Plan& plan, double /*began*/, Job& /*job*/,
                                      const EventSink& /*sink*/) const {
        return plan;
    }
    /// For a plan that may have been read from a run's folder, with readData(). The job outlives the trainer.
    [[nodiscard]] virtual std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                               const EventSink& sink) const = 0;
    /// For the other workers of distributed training. By default it throws an Error.
    [[nodiscard]] virtual std::unique_ptr<Trainer> joinTrainer(const WorkerSetup& setup, Job& job) const;
    /// How long the run of a draft or a plan would take on this machine, if it can tell.
    [[nodiscard]] virtual std::optional<double> estimateSeconds(const Plan& /*plan*/, Job& /*job*/) const {
        return {};
    }
    /// Images a second for its network in the plan's precision, if it can tell. Auto goes by it.
    [[nodiscard]] virtual std::optional<double> trainingSpeed(const Plan& /*plan*/, Job& /*job*/) const {
        return {};
    }
    /// The score of the best constant answer over the data that is not for testing, if there is one.
    [[nodiscard]] virtual std::optional<double> baseline(const Plan& /*plan*/) const { return {}; }
    /// Sentences for a paper on the input, the network and its training.
    [[nodiscard]] virtual QStringList methods(const Plan& /*plan*/, FileNames /*names*/) const { return {}; }

    /// For a file whose description names this task.
    [[nodiscard]] virtual std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                               const QString& device) const = 0;

private:
    Info m_info;
};

} // namespace pupil
