#pragma once

#include "core/vision/review.h"
#include "ui/app/state/data_state.h"
#include "ui/app/state/model_state.h"

namespace pupil::ui {

/// What the model in use makes of labelled images. It sees each image once; after a change of labels or
/// threshold only the counting is done again.
class ReviewState : public QObject {
    Q_OBJECT
public:
    /// The open project's images, as they were split for the model, if it was made from them.
    struct Training {
        Dataset dataset;
        qsizetype uninferred = 0;
    };

    ReviewState(DataState& data, ModelState& model);

    void choose(Split split);           ///< Of the open project.
    void choose(const QString& folder); ///< All of another.
    void setShown(const QObject* view,
                  bool shown);           ///< The model sees no image for a review that no view shows.
    void setThreshold(double threshold); ///< To try out; the model keeps its own.
    void setLimitShift(double shift);    ///< Likewise.
    void setPick(const Pick& pick);
    void inferTraining();
    void takeOutputs(const Outputs& outputs); ///< What its run already knows of a new model.

    [[nodiscard]] const Review* review() const { return m_review ? &*m_review : nullptr; }
    [[nodiscard]] Split split() const { return m_split; }
    [[nodiscard]] const QString& folder() const { return m_folder; } ///< Empty for the open project.
    [[nodiscard]] std::optional<double> threshold() const;           ///< None with one label per image.
    [[nodiscard]] double limitShift() const;
    [[nodiscard]] const Pick& pick() const { return m_pick; }
    [[nodiscard]] const Outputs& outputs() const { return m_outputs; }
    [[nodiscard]] const Training& training() const { return m_training; }
    [[nodiscard]] const QString& problem() const { return m_problem; }
    [[nodiscard]] const QStringList& warnings() const { return m_warnings; }
    [[nodiscard]] JobRunner& inference() { return m_inference; }
    [[nodiscard]] bool isBusy() const { return m_inference.isRunning() || m_counter.isRunning(); }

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
    void infer(const Dataset& dataset, std::optional<Split> split);

    DataState& m_data;
    ModelState& m_model;
    std::optional<Classifier> m_inferredBy; ///< Whose outputs these are.
    Outputs m_outputs;
    Split m_split = Split::Valid;
    QString m_folder;
    std::optional<Dataset> m_other; ///< That folder, once it is scanned.
    std::optional<double> m_threshold;
    std::optional<double> m_limitShift;
    QSet<const QObject*> m_views;
    bool m_shown = false;
    bool m_isSplitChosen = false; ///< By the user.
    bool m_wantsTraining = false;
    bool m_infersTraining = false;
    std::optional<Review> m_review;
    Training m_training;
    Pick m_pick;
    QString m_problem;
    QStringList m_warnings;
    JobRunner m_inference;
    JobRunner m_counter;
};

} // namespace pupil::ui
