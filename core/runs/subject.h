#pragma once

#include "core/tasks/generation/picture_generator.h"
#include "core/tasks/images/classifier.h"
#include "core/tasks/tables/table_model.h"
#include "core/training/events.h"
#include "core/training/recipe.h"

#include <variant>

namespace pupil {

class NetworkTask;
class Subject;
struct Invitation;

using SubjectPointer = std::shared_ptr<const Subject>;
using Model = std::variant<Classifier, TableModel, PictureGenerator>;

/// A run with nothing left to choose.
struct Setup {
    SubjectPointer subject;
    TrainingConfig config;
    Recipe recipe;
    QStringList warnings;
    bool goesApart = false; ///< It is for other processes to carry out.
};

/// How a model does on the validation data. Empty for a task that has none.
struct Findings {
    Outputs outputs; ///< Of the validation pictures at least.
    Assessment assessment;
};

/// What a run learns from, which never changes, and all that a run needs to know of its task.
class Subject : public std::enable_shared_from_this<Subject> {
public:
    Subject() = default;
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    virtual ~Subject() = default;

    [[nodiscard]] virtual TaskKind task() const = 0;
    [[nodiscard]] virtual QString source() const = 0; ///< Its folder or its file.
    [[nodiscard]] virtual SplitCounts counts() const = 0;
    [[nodiscard]] virtual QString fingerprint() const = 0;
    [[nodiscard]] virtual QString
    grouping() const = 0; ///< What its split keeps together, in words, if anything.
    [[nodiscard]] virtual QByteArray snapshot(const QString& runPath) const = 0; ///< For readSubject().
    virtual void requireUnchanged(Job& /*job*/) const {} ///< Of files that it reads only when it needs them.

    /// Decides what is the task's own in the config. Throws an Error if the data rules the run out.
    [[nodiscard]] virtual Setup plan(TrainingConfig config) const = 0;
    [[nodiscard]] virtual bool runsOnXla(const TrainingConfig& /*config*/) const { return false; }
    /// May split the batches, so that they fit so much of the main memory.
    virtual void fit(qint64 /*bytes*/, Setup& /*setup*/) const {}

    [[nodiscard]] virtual std::unique_ptr<NetworkTask>
    makeTask(const TrainingConfig& config, const Recipe& recipe, Job& job, const EventSink& sink) const = 0;
    [[nodiscard]] virtual Findings examine(const Model& /*model*/, const Outputs& /*known*/,
                                           Job& /*job*/) const {
        return {};
    }
};

/// For any task on pictures.
[[nodiscard]] SubjectPointer subjectOf(const Dataset& dataset, TaskKind task = TaskKind::Images);
[[nodiscard]] SubjectPointer subjectOf(const TablePointer& table);

// These go by the task.
[[nodiscard]] SubjectPointer readSubject(TaskKind task, const QString& runPath, Job& job);
[[nodiscard]] std::unique_ptr<NetworkTask> joinTask(const Invitation& invitation, Job& job);
[[nodiscard]] Model modelFrom(const QByteArray& fileBytes, const QString& device = "cpu");
[[nodiscard]] Model foundAt(const Model& model,
                            const QString& path); ///< Knowing the run behind that file of it.
[[nodiscard]] Model openModel(const QString& path, const QString& device = "cpu");

[[nodiscard]] Model openModelFor(TaskKind task, const QString& path); ///< Throws an Error for another task's.
[[nodiscard]] TaskKind taskOf(const Model& model);

} // namespace pupil
