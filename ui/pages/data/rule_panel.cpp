#include "ui/pages/data/rule_panel.h"

#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "ui/pages/data/folder_switches.h"
#include "ui/pages/data/obstacle_view.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/config_form.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace pupil::ui {

template <class Value>
void RulePanel::setRule(Value DatasetRules::* rule, const Value& value) {
    DatasetRules rules = m_state.rules();
    rules.*rule = value;
    m_state.setRules(rules);
}

RulePanel::RulePanel(ProjectState& project, DataState& state)
    : m_project(project), m_state(state), m_goal(named("goal", new QComboBox)), m_labelForm(new QFormLayout),
      m_kind(named("labelKind", new QComboBox)), m_level(named("labelLevel", new QSpinBox)),
      m_pattern(named("labelPattern", new QLineEdit)),
      m_multiLabel(named("multiLabel", new QCheckBox(tr("Multi-label: several per image")))),
      m_delimiter(named("labelDelimiter", new QLineEdit)), m_labelOutcome(named("labelOutcome", hintLabel())),
      m_ruleProblem(named("ruleProblem", new Notice(Notice::Tone::Problem))),
      m_split(named("splitKind", new QComboBox)), m_share(named("validShare", new QSpinBox)),
      m_autoGroups(named("autoGroups", new QCheckBox(tr("Keep related images together")))),
      m_groupPattern(named("groupPattern", new QLineEdit)), m_seed(named("splitSeed", new QSpinBox)),
      m_splitOutcome(named("splitOutcome", hintLabel())),
      m_obstacle(holder(column({obstacleView("dataObstacle", project, state)}))),
      m_warnings(named("dataWarnings", new Notice(Notice::Tone::Warning))) {
    for (const auto& choice : labelKindChoices) {
        m_kind->addItem(pupil::tr(choice.title));
    }
    m_level->setRange(1, 99);
    m_pattern->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    addField(m_labelForm, tr("Rule"), m_kind, tr("Where in an image's path its class is written."));
    addField(m_labelForm, tr("Level"), m_level, tr("1 is a folder directly inside the opened one."));
    addField(m_labelForm, tr("Regex"), m_pattern,
             tr("The first part in round brackets is the label; / and \\\\ both separate folders."));

    addField(m_labelForm, {}, m_multiLabel,
             tr("Dragging adds a label, a class's key toggles it, and every match of a regex counts."));
    addField(m_labelForm, tr("Joined by"), m_delimiter,
             tr("What stands between the labels in a name, such as + in sea+sunset."));
    m_groupPattern->setFont(m_pattern->font());
    m_groupPattern->setPlaceholderText(R"(patient_(\d+))");

    auto* splitForm = new QFormLayout;
    m_split->addItems({tr("By percentage"), tr("By train/valid/test folders")});
    m_share->setRange(1, 90);
    m_share->setSuffix("%");
    m_seed->setRange(0, std::numeric_limits<int>::max());
    m_seed->setKeyboardTracking(false);
    addField(splitForm, tr("Split"), m_split, tr("How images are held out to validate the model on."));
    addField(splitForm, tr("Validation"), m_share, tr("The share of each class that is held out."));
    addField(splitForm, {}, m_autoGroups,
             tr("Prevents data leakage: frames of a clip, copies and one patient's images stay on one side "
                "of the split, so the model is not validated on what it knows."));
    addField(splitForm, tr("Group regex"), m_groupPattern,
             tr("Images in whose paths it finds the same text, such as a patient, stay on one side."));
    addField(splitForm, tr("Split seed"), m_seed,
             tr("Another seed holds other images out. Training has a seed of its own."));

    QVBoxLayout* layout = column({heading(tr("Labels")), holder(m_labelForm), new FolderSwitches(m_state),
                                  m_ruleProblem, m_labelOutcome});
    layout->addSpacing(10);
    layout->addLayout(column({heading(tr("Training and validation")), holder(splitForm), m_splitOutcome}));
    m_rules = holder(layout);
    setLayout(column({makeGoalForm(), m_obstacle, m_rules, m_warnings}));

    connect(m_goal, &QComboBox::activated, this, &RulePanel::editGoal);
    connect(&project, &ProjectState::settingsChanged, this, &RulePanel::showRules);

    connect(m_kind, &QComboBox::activated, this, &RulePanel::editLabels);
    connect(m_level, &QSpinBox::valueChanged, this, &RulePanel::editLabels);
    connect(m_pattern, &QLineEdit::textEdited, this, &RulePanel::editLabels);
    connect(m_pattern, &QLineEdit::textEdited, this, &RulePanel::patternEdited);
    connect(m_delimiter, &QLineEdit::textEdited, this, &RulePanel::editLabels);
    connect(m_multiLabel, &QCheckBox::clicked, this,
            [this](bool on) { setRule(&DatasetRules::multiLabel, on); });
    connect(m_autoGroups, &QCheckBox::clicked, this,
            [this](bool on) { setRule(&DatasetRules::autoGroups, on); });
    connect(m_groupPattern, &QLineEdit::editingFinished, this,
            [this] { setRule(&DatasetRules::groupPattern, m_groupPattern->text()); });
    connect(&m_state, &DataState::edited, this, &RulePanel::showRules);
    connect(m_split, &QComboBox::activated, this, &RulePanel::editSplit);
    connect(m_share, &QSpinBox::valueChanged, this, &RulePanel::editSplit);
    connect(m_seed, &QSpinBox::valueChanged, &project, &ProjectState::setSplitSeed);
    connect(&m_state, &DataState::datasetChanged, this, &RulePanel::showRules);
    connect(&m_state, &DataState::statusChanged, this, &RulePanel::showOutcome);
}

QWidget* RulePanel::makeGoalForm() {
    for (const ImageTask* task : tasksOfType<ImageTask>()) {
        for (const TaskUi::Goal& goal : taskUiFor(task->key()).goals()) {
            m_goals.emplace_back(task->key(), goal);
            m_goal->addItem(goal.title);
        }
    }
    auto* form = new ConfigForm(m_project);
    addField(form->form(), tr("Task"), m_goal, tr("What the model learns to do."));
    addRowsOfTasks(*form, [&](const TaskUi& task) { task.addDataSettings(*form, m_state); });
    return form;
}

void RulePanel::offerGoals() {
    m_goal->setFocus();
    m_goal->showPopup();
}

void RulePanel::editGoal() {
    const auto& [key, goal] = m_goals.at(m_goal->currentIndex());
    chooseGoal(taskUiFor(key), goal, m_project, m_state);
    showRules();
}

void RulePanel::editLabels() {
    DatasetRules rules = m_state.rules();
    const LabelRule::Kind kind = labelKindChoices.at(m_kind->currentIndex()).value;
    rules.labels = {.kind = kind,
                    .level = m_level->value(),
                    .pattern = m_pattern->text(),
                    .delimiter = m_delimiter->text(),
                    .isLiteral = kind == LabelRule::Kind::FolderAtLevel};
    m_state.setRules(rules);
    showRules();
}

void RulePanel::editSplit() {
    DatasetRules rules = m_state.rules();
    rules.splitByFolders = m_split->currentIndex() == 1;
    rules.validShare = m_share->value() / 100.0;
    m_state.setRules(rules);
}

void RulePanel::showRules() {
    using Kind = LabelRule::Kind;
    const DatasetRules& rules = m_state.rules();
    const LabelRule rule = rules.labels.value_or(m_state.dataset().labelRule);
    const QSignalBlocker quietLevel(m_level);
    const QSignalBlocker quietShare(m_share);
    const QSignalBlocker quietSeed(m_seed);
    const QString& task = m_project.settings().task;
    const auto shown = std::ranges::max_element(m_goals, {}, [&](const auto& entry) {
        return std::pair(entry.first == task, entry.second.isNumeric == rules.isNumeric);
    });
    m_goal->setCurrentIndex(static_cast<int>(shown - m_goals.begin()));
    m_rules->setVisible(taskUiFor(task).showsRules());
    m_labelForm->parentWidget()->setVisible(!m_state.dataset().hasPlaces());
    m_labelForm->setRowVisible(m_multiLabel, !rules.isNumeric);
    m_kind->setCurrentIndex(static_cast<int>(rule.kind));
    m_level->setValue(rule.level);
    if (!rules.labels || m_pattern->text() != rule.pattern) {
        m_pattern->setText(rule.pattern);
    }
    m_pattern->setPlaceholderText(rule.kind == Kind::PathRegex ? R"(/([^/]+)_\d+.jpg$)" : R"(^(.+)_\d+)");
    m_labelForm->setRowVisible(m_level, rule.kind == Kind::FolderAtLevel);
    m_labelForm->setRowVisible(m_pattern, rule.kind == Kind::NameRegex || rule.kind == Kind::PathRegex);
    const bool several = m_state.dataset().multiLabel;
    m_multiLabel->setChecked(several);
    m_multiLabel->setEnabled(rules.multiLabel || !several); // images that have several keep it on
    m_labelForm->setRowVisible(m_delimiter, several && rule.kind != Kind::None);
    if (m_delimiter->text() != rule.delimiter) {
        m_delimiter->setText(rule.delimiter);
    }
    m_autoGroups->setChecked(rules.autoGroups);
    if (!m_groupPattern->hasFocus()) {
        m_groupPattern->setText(rules.groupPattern);
    }
    m_split->setCurrentIndex(rules.splitByFolders.value_or(m_state.dataset().proposal.splitFolders) ? 1 : 0);
    if (const int percent = qRound(rules.validShare * 100); percent != m_share->value()) {
        m_share->setValue(percent);
    }
    if (const auto seed = static_cast<int>(rules.seed); seed != m_seed->value()) {
        m_seed->setValue(seed);
    }
}

void RulePanel::showOutcome() {
    const Dataset& dataset = m_state.dataset();

    const QString outcome = fill(dataset.isNumeric ? tr("Different values: %1. Images with one: %2 of %3.")
                                                   : tr("Classes: %1. Images with a label: %2 of %3."),
                                 dataset.classes.size(), dataset.total(), dataset.items.size());
    const bool proposed = !m_state.rules().labels && std::ranges::any_of(dataset.items, [](const Item& item) {
        return item.capture.length > 0;
    });
    m_labelOutcome->setText(proposed ? tr("Pupil proposed this rule from the folder.") + u'\n' + outcome
                                     : outcome);
    const SplitCounts& roles = m_state.view().outline.counts;
    m_splitOutcome->setText(fill(tr("%1 for training, %2 for validation, %3 for test.\n%4"),
                                 roles.count(Split::Train), roles.count(Split::Valid),
                                 roles.count(Split::Test), m_state.view().outline.grouping)
                                .trimmed());
    m_ruleProblem->say(m_state.ruleProblem());
    m_obstacle->setVisible(m_state.ruleProblem().isEmpty() && !m_state.obstacle().isEmpty());
    m_warnings->say(m_state.warnings().join("\n\n"));
}

} // namespace pupil::ui
