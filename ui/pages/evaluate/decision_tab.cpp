#include "ui/pages/evaluate/result_tabs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

class DecisionTab : public QWidget {
public:
    DecisionTab(ReviewState& state, ModelState& model);

private:
    void showPolicyOf(const ModelCard& card);
    [[nodiscard]] Policy wanted() const;
    void count();

    ReviewState& m_state;
    QListWidget* m_classes = named("watchedClasses", new QListWidget);
    QDoubleSpinBox* m_missShare = named("missShare", new QDoubleSpinBox);
    QSpinBox* m_unsure = named("unsureBelow", new QSpinBox);
    QWidget* m_controls = nullptr;
    QLabel* m_outcome = named("decisionOutcome", plainLabel());
    QLabel* m_hint = hintLabel();
    Notice* m_problem = named("decisionProblem", new Notice(Notice::Tone::Problem));
    QPushButton* m_keep = named("keepDecision", new QPushButton(pupil::tr("Keep in the model")));
    std::optional<std::pair<QStringList, Policy>> m_shown; ///< Of the model that the controls were set from.
    Policy m_counted;
    JobRunner m_counter{this};
};

DecisionTab::DecisionTab(ReviewState& state, ModelState& model) : m_state(state) {
    m_classes->setFixedHeight(6 * fontMetrics().height());
    m_missShare->setRange(0.01, 50);
    m_missShare->setSuffix("%");
    m_unsure->setRange(0, 99);
    m_unsure->setSuffix("%");
    m_unsure->setSpecialValueText(pupil::tr("Never"));
    auto* form = new QFormLayout;
    addField(form, pupil::tr("Must be caught"), m_classes,
             pupil::tr("Tick the classes that must not be missed, such as the defects."));
    addField(form, pupil::tr("Miss at most"), m_missShare,
             pupil::tr("The false negative rate: the share of their images that may pass without an alarm."));
    addField(form, pupil::tr("Unsure below"), m_unsure,
             pupil::tr("A prediction with less confidence is left to a person."));
    m_controls = holder(form);
    QVBoxLayout* layout = column({m_controls, m_problem, m_outcome, holder(row({nullptr, m_keep}))});
    layout->addStretch();
    layout->addWidget(m_hint);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);

    connect(m_classes, &QListWidget::itemChanged, this, &DecisionTab::count);
    connect(m_missShare, &QDoubleSpinBox::valueChanged, this, &DecisionTab::count);
    connect(m_unsure, &QSpinBox::valueChanged, this, &DecisionTab::count);
    connect(m_keep, &QPushButton::clicked, this, [this, &model] { model.setPolicy(m_counted); });
    connect(&m_counter, &JobRunner::failed, this, [this](const QString& message) {
        m_outcome->clear();
        m_problem->say(message);
    });
    followReview(state, this, [this](const Review& review) {
        if (const std::pair own(review.card.classes, review.card.policy);
            std::exchange(m_shown, own) != own) {
            showPolicyOf(review.card);
        }
        count();
    });
}

void DecisionTab::showPolicyOf(const ModelCard& card) {
    const QSignalBlocker quietClasses(m_classes);
    const QSignalBlocker quietShare(m_missShare);
    const QSignalBlocker quietUnsure(m_unsure);
    m_classes->clear();
    for (int label = 0; label < card.classes.size(); ++label) {
        (new QListWidgetItem(card.classes[label], m_classes))
            ->setCheckState(card.policy.watched.contains(label) ? Qt::Checked : Qt::Unchecked);
    }
    m_missShare->setValue(card.policy.hasGoal() ? 100 * card.policy.missShare : 1);
    m_unsure->setValue(qRound(100 * card.policy.unsureBelow));
}

Policy DecisionTab::wanted() const {
    Policy policy{.unsureBelow = m_unsure->value() / 100.0};
    for (int label = 0; label < m_classes->count(); ++label) {
        if (m_classes->item(label)->checkState() == Qt::Checked) {
            policy.watched << label;
            policy.missShare = m_missShare->value() / 100;
        }
    }
    return policy;
}

void DecisionTab::count() {
    const Review* review = m_state.review();
    m_keep->setEnabled(false);
    if (review == nullptr || !review->card.givesOneClass()) {
        return;
    }
    const bool chooses = review->split.value_or(Split::Valid) == Split::Valid;
    m_controls->setVisible(chooses);
    m_keep->setVisible(chooses);
    m_missShare->setEnabled(wanted().hasGoal());
    m_hint->setText(
        chooses ? pupil::tr("The uncertainty holds for new images that are like these, and that do not "
                            "depend on each other. The other tabs count the likeliest class.")
                : pupil::tr(
                      "This is how the model's own decision does here. It is set on the validation images."));
    m_counter.start(
        [evaluation = review->evaluation(), chooses,
         asked = chooses ? wanted() : review->card.policy](Job& /*job*/) {
            const Policy policy = chooses ? withThreshold(asked, evaluation) : asked;
            return std::pair(policy, QStringList{policyText(policy, evaluation.classes())} +
                                         tradeSentences(tradeOf(policy, evaluation), policy));
        },
        [this, own = review->card.policy](const std::pair<Policy, QStringList>& result) {
            m_counted = result.first;
            m_problem->say({});
            m_outcome->setText(m_counted.isSet()
                                   ? result.second.join("\n\n")
                                   : pupil::tr("The prediction is always the likeliest class."));
            m_keep->setEnabled(m_counted != own);
        });
}

} // namespace

QWidget* decisionTab(ReviewState& state, ModelState& model) {
    return new DecisionTab(state, model);
}

} // namespace pupil::ui
