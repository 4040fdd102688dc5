#pragma once

#include "core/vision/dense/object_model.h"
#include "ui/pages/predict/threshold_slider.h"
#include "ui/tasks/task_ui.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/page.h"

#include <QTabWidget>

namespace pupil::ui {

/// The ObjectModel in use against the validation images of its run, or against data that is dropped.
class ObjectReviewPage : public Page, public DropTarget {
    Q_OBJECT
public:
    using ReviewPointer = std::shared_ptr<const ObjectReview>;

    explicit ObjectReviewPage(const PageStates& states);
    void addTab(QWidget* view, const QString& title); ///< Before those of the evaluation.
    bool takeFiles(const QStringList& paths) override;

Q_SIGNALS:
    /// Null while there is none. The tally is empty unless the model gives boxes.
    void counted(const pupil::ui::ObjectReviewPage::ReviewPointer& review, const pupil::ObjectTally& tally,
                 double threshold);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    void refresh();
    void review(const QString& path);
    void count();
    void showCounted(const Evaluation& evaluation, const ObjectTally& tally);

    Messenger& m_messenger;
    ModelState& m_model;
    std::shared_ptr<const ObjectModel> m_reviewed;
    ReviewPointer m_review;
    Evaluation m_shown;
    int m_ownTabs = 0;
    ThresholdSlider* m_threshold;
    QLabel* m_score;
    QLabel* m_text;
    QLabel* m_tally;
    Notice* m_warnings;
    Notice* m_problem;
    QTabWidget* m_tabs;
    QPushButton* m_report;
    JobRunner m_counter{this};
};

} // namespace pupil::ui
