#pragma once

#include "core/task/task_definition.h"
#include "ui/app/state/messenger.h"

class QWidget;

namespace pupil::ui {

class ConfigForm;
class DataState;
class ExportState;
class ImageGrid;
class ModelState;
class ProjectState;
class TableState;

/// What a task's own pages may use.
struct PageStates {
    Messenger& messenger;
    ProjectState& project;
    DataState& data;
    TableState& table;
    ModelState& model;
    ExportState& exports;
};

/// A page that derives from this is offered what is dropped or opened while it is shown. Models, projects and
/// runs are not offered.
class DropTarget {
public:
    virtual ~DropTarget() = default;
    [[nodiscard]] virtual bool takeFiles(const QStringList& paths) = 0; ///< False leaves them to the window.
};

/// What a task brings to the window. It has no state. The defaults suit any task, so one may have none.
class TaskUi {
public:
    /// An entry in the Data page's list of what to learn from images.
    struct Goal {
        QString title;
        std::optional<bool> isNumeric; ///< Whether its labels are numbers. Unset, the rules stay as they are.
        /// Whether to offer it for images on which the present task cannot train.
        bool (*suits)(const Dataset&) = nullptr;
    };

    /// Where a row goes among the Train page's settings. All but the first are folded away.
    enum class Section { Main, Network, Decision, Regularisation };

    /// The words in a run's live charts.
    struct RunCaptions {
        QString score;
        QString loss;
        QString rivalLoss; ///< As in StepEvent. It is drawn in place of the validation loss.
        QString samples;   ///< Empty if a run has no SampleEvent.
    };

    struct HeatMaps {
        bool areShownAtFirst = false;
        bool arePerClass = true;
    };

    explicit TaskUi(QString taskKey) : m_key(std::move(taskKey)) {}
    TaskUi(const TaskUi&) = delete;
    TaskUi& operator=(const TaskUi&) = delete;
    virtual ~TaskUi() = default;

    [[nodiscard]] const QString& key() const { return m_key; }
    [[nodiscard]] const TaskDefinition& task() const;

    // Its steps.
    /// By default all but Augment and Live, and Health only for images.
    [[nodiscard]] virtual bool hasStep(Step step) const;
    [[nodiscard]] virtual QString stepTitle(Step step) const;
    /// Its own page for Data, while it is the project's task, or for Evaluate or Predict, while the model in
    /// use is its own. The page is made once, when it is first needed, and stays while other tasks and models
    /// come and go. With null, the window shows one that all tasks share.
    [[nodiscard]] virtual QWidget* makePage(Step /*step*/, const PageStates& /*states*/) const {
        return nullptr;
    }

    // The shared Data page.
    /// What the grid's current image opens in, to be annotated. With null, it opens in the shared viewer.
    [[nodiscard]] virtual QWidget* makeCanvas(ImageGrid& /*grid*/, ProjectState& /*project*/,
                                              DataState& /*data*/,
                                              const std::function<void()>& /*close*/) const {
        return nullptr;
    }
    [[nodiscard]] virtual QList<Goal> goals() const;               ///< By default one, with the task's title.
    [[nodiscard]] virtual bool showsRules() const { return true; } ///< For labels and the split.
    /// Whether the labelling assistant comes up for images that are mostly unlabelled.
    [[nodiscard]] virtual bool offersAssistant() const { return false; }
    virtual void addDataSettings(ConfigForm& /*form*/, DataState& /*data*/) const {} ///< Below the goal.

    // The Train page.
    /// Its rows show only while it is the project's task. By default each setting that it adds gets a plain
    /// control in the main section.
    virtual void addSettings(ConfigForm& form, Section section) const;
    [[nodiscard]] virtual QString presetHelp(Preset preset, const Settings& settings) const;
    [[nodiscard]] virtual QString usualScheduleTitle() const; ///< What Schedule::FineTune means to it.
    /// What a step learns from, as in "on images of 64 x 64". By default it gives the batch size.
    [[nodiscard]] virtual QString inputsText(const Settings& settings, const DataFacts& facts) const;
    [[nodiscard]] virtual QString recipeText(const Settings& settings, const DataFacts& facts) const;
    [[nodiscard]] virtual RunCaptions runCaptions(Measure measure) const;
    [[nodiscard]] virtual QString remarkOn(const Metrics& /*outcome*/) const { return {}; } ///< After a run.
    [[nodiscard]] virtual QString modelName(const QJsonObject& runSettings) const; ///< In the list of runs.

    // The shared Predict page.
    [[nodiscard]] virtual QString
    describe(const Predictor& model) const; ///< A model of its own, in a few lines.
    [[nodiscard]] virtual HeatMaps heatMaps() const { return {}; }

private:
    QString m_key;
};

} // namespace pupil::ui
