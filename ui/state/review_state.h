#pragma once

#include "core/insight/review.h"
#include "ui/state/data_state.h"
#include "ui/state/model_state.h"

namespace pupil::ui {

/// What the model in use makes of labelled pictures. It sees each picture once; after a change of labels or
/// threshold only the counting is done again.
class ReviewState : public QObject {
    Q_OBJECT
public:
    /// The open project's pictures, as they were split for the model, if it was made from them.
    struct Training {
        Dataset dataset;
        qsizetype unstudied = 0;
    };

    ReviewState(DataState& data, ModelState& model);

    void choose(Split split);            ///< Of the open project.
    void choose(const QString& folder);  ///< All of another.
    void setShown(bool shown);           ///< The model sees no picture for a review that is not.
    void setThreshold(double threshold); ///< To try out; the model keeps its own.
    void setPick(const Pick& pick);
    void studyTraining();
    void takeOutputs(const Outputs& outputs); ///< What its run already knows of a new model.

    [[nodiscard]] const Review* review() const { return m_review ? &*m_review : nullptr; }
    [[nodiscard]] Split split() const { return m_split; }
    [[nodiscard]] const QString& folder() const { return m_folder; } ///< Empty for the open project.
    [[nodiscard]] std::optional<double> threshold() const;           ///< None with one label per picture.
    [[nodiscard]] const Pick& pick() const { return m_pick; }
    [[nodiscard]] const Outputs& outputs() const { return m_outputs; }
    [[nodiscard]] const Training& training() const { return m_training; }
    [[nodiscard]] const QString& problem() const { return m_problem; }
    [[nodiscard]] const QStringList& warnings() const { return m_warnings; }
    [[nodiscard]] JobRunner& student() { return m_student; }
    [[nodiscard]] bool isBusy() const { return m_student.isRunning() || m_counter.isRunning(); }

Q_SIGNALS:
    void changed();
    void pickChanged();
    void statusChanged();

private:
    struct Count;

    void followModel();
    void begin();
    void refresh();
    void show(const Count& count);
    void study(const Dataset& dataset, std::optional<Split> split);

    DataState& m_data;
    ModelState& m_model;
    std::optional<Classifier> m_studied; ///< Whose outputs these are.
    Outputs m_outputs;
    Split m_split = Split::Valid;
    QString m_folder;
    std::optional<Dataset> m_other; ///< That folder, once it is scanned.
    std::optional<double> m_threshold;
    bool m_shown = false;
    bool m_wantsTraining = false;
    bool m_studiesTraining = false;
    std::optional<Review> m_review;
    Training m_training;
    Pick m_pick;
    QString m_problem;
    QStringList m_warnings;
    JobRunner m_student;
    JobRunner m_counter;
};

} // namespace pupil::ui
