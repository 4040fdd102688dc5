#include "ui/data/rule_panel.h"

#include "ui/data/folder_switches.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace pupil::ui {

namespace {

enum Goal { ClassGoal, NumberGoal, AnomalyGoal, GenerationGoal };
constexpr std::array tasksOfGoals{TaskKind::Images, TaskKind::Images, TaskKind::Anomaly, TaskKind::Generate};

} // namespace

RulePanel::RulePanel(Workbench& bench)
    : m_bench(bench), m_state(bench.data), m_goal(named("goal", new QComboBox)), m_goalForm(new QFormLayout),
      m_normal(named("normalClass", new QComboBox)), m_labelForm(new QFormLayout),
      m_kind(named("labelKind", new QComboBox)), m_level(named("labelLevel", new QSpinBox)),
      m_pattern(named("labelPattern", new QLineEdit)),
      m_multiLabel(named("multiLabel", new QCheckBox(tr("Several labels per picture")))),
      m_delimiter(named("labelDelimiter", new QLineEdit)), m_labelOutcome(named("labelOutcome", hintLabel())),
      m_ruleProblem(named("ruleProblem", new Notice(Notice::Tone::Problem))),
      m_split(named("splitKind", new QComboBox)), m_share(named("validShare", new QSpinBox)),
      m_autoGroups(named("autoGroups", new QCheckBox(tr("Keep related images together")))),
      m_groupPattern(named("groupPattern", new QLineEdit)), m_seed(named("splitSeed", new QSpinBox)),
      m_splitOutcome(named("splitOutcome", hintLabel())),
      m_obstacle(named("dataObstacle", new Notice(Notice::Tone::Problem))),
      m_warnings(named("dataWarnings", new Notice(Notice::Tone::Warning))) {
    for (const auto& choice : labelKindChoices) {
        m_kind->addItem(pupil::tr(choice.title));
    }
    m_level->setRange(1, 99);
    m_pattern->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    addField(m_labelForm, tr("Rule"), m_kind, tr("Where in a picture's path its class is written."));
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
    addField(splitForm, tr("Split"), m_split, tr("How pictures are set aside to check the model on."));
    addField(splitForm, tr("Validation"), m_share, tr("The share of each class that is set aside."));
    addField(splitForm, {}, m_autoGroups,
             tr("Frames of a clip, copies and one patient's images stay on one side, or the model would be "
                "checked on what it knows."));
    addField(splitForm, tr("Group regex"), m_groupPattern,
             tr("Pictures in whose paths it finds the same text, such as a patient, stay on one side."));
    addField(splitForm, tr("Split seed"), m_seed,
             tr("Another seed sets other images aside. Training has a seed of its own."));

    QVBoxLayout* layout = column({heading(tr("Labels")), holder(m_labelForm), new FolderSwitches(m_state),
                                  m_ruleProblem, m_labelOutcome});
    layout->addSpacing(10);
    layout->addLayout(column({heading(tr("Training and validation")), holder(splitForm), m_splitOutcome}));
    m_rules = holder(layout);
    m_goal->addItems(
        {tr("Tell classes apart"), tr("Predict a number"), tr("Find anomalies"), tr("Generate pictures")});
    addField(m_goalForm, tr("Learn to"), m_goal,
             tr("For a number, each label is one, such as an age or a count. Anomalies are found from good "
                "pictures alone. Generating needs no labels."));
    m_normal->setPlaceholderText(tr("Choose one"));
    m_normal->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addField(m_goalForm, tr("Normal class"), m_normal,
             tr("The model learns from this class. Pictures of any other only check it."));
    m_goalForm->setRowVisible(m_normal, false);
    connect(m_normal, &QComboBox::textActivated, this, [&bench](const QString& name) {
        bench.training.edit([&](TrainingConfig& config) { config.normal = name; });
    });
    setLayout(column({holder(m_goalForm), m_rules, m_obstacle, m_warnings}));

    connect(m_goal, &QComboBox::activated, this, &RulePanel::editGoal);
    connect(&bench.training, &TrainingState::configChanged, this, &RulePanel::showRules);

    connect(m_kind, &QComboBox::activated, this, &RulePanel::editLabels);
    connect(m_level, &QSpinBox::valueChanged, this, &RulePanel::editLabels);
    connect(m_pattern, &QLineEdit::textEdited, this, &RulePanel::editLabels);
    connect(m_pattern, &QLineEdit::textEdited, this, &RulePanel::patternEdited);
    connect(m_delimiter, &QLineEdit::textEdited, this, &RulePanel::editLabels);
    connect(m_multiLabel, &QCheckBox::clicked, this, [this](bool on) {
        DatasetRules rules = m_state.rules();
        rules.multiLabel = on;
        m_state.setRules(rules);
    });
    connect(m_autoGroups, &QCheckBox::clicked, this, [this](bool on) {
        DatasetRules rules = m_state.rules();
        rules.autoGroups = on;
        m_state.setRules(rules);
    });
    connect(m_groupPattern, &QLineEdit::editingFinished, this, [this] {
        DatasetRules rules = m_state.rules();
        rules.groupPattern = m_groupPattern->text();
        m_state.setRules(rules);
    });
    connect(&m_state, &DataState::edited, this, &RulePanel::showRules);
    connect(m_split, &QComboBox::activated, this, &RulePanel::editSplit);
    connect(m_share, &QSpinBox::valueChanged, this, &RulePanel::editSplit);
    connect(m_seed, &QSpinBox::valueChanged, &bench, &Workbench::setSplitSeed);
    connect(&m_state, &DataState::datasetChanged, this, &RulePanel::showRules);
    connect(&m_state, &DataState::statusChanged, this, &RulePanel::showOutcome);
}

void RulePanel::offerGoals() {
    m_goal->setFocus();
    m_goal->showPopup();
}

void RulePanel::editGoal() {
    const int goal = m_goal->currentIndex();
    if (DatasetRules rules = m_state.rules(); goal != GenerationGoal) {
        rules.isNumeric = goal == NumberGoal;
        m_state.setRules(rules);
    }
    m_bench.chooseTask(tasksOfGoals.at(goal));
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
    const auto goal =
        static_cast<int>(std::ranges::find(tasksOfGoals, m_bench.task()) - tasksOfGoals.begin());
    m_goal->setCurrentIndex(goal == ClassGoal && rules.isNumeric ? NumberGoal : goal);
    m_rules->setVisible(m_bench.task() != TaskKind::Generate);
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
    m_multiLabel->setEnabled(rules.multiLabel || !several); // pictures that have several keep it on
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

    const QString outcome = fill(dataset.isNumeric ? tr("Different numbers: %1. Pictures with one: %2 of %3.")
                                                   : tr("Classes: %1. Pictures with a label: %2 of %3."),
                                 dataset.classes.size(), dataset.total(), dataset.items.size());
    const bool proposed = !m_state.rules().labels && std::ranges::any_of(dataset.items, [](const Item& item) {
        return item.capture.length > 0;
    });
    m_labelOutcome->setText(proposed ? tr("Pupil proposed this rule from the folder.") + u'\n' + outcome
                                     : outcome);
    const SplitCounts& roles = m_state.view().roles;
    m_splitOutcome->setText(fill(tr("%1 for training, %2 for validation, %3 for test.\n%4"),
                                 roles.count(Split::Train), roles.count(Split::Valid),
                                 roles.count(Split::Test), m_state.view().grouping)
                                .trimmed());
    const bool choosesNormal = m_bench.task() == TaskKind::Anomaly && dataset.classes.size() > 1;
    m_goalForm->setRowVisible(m_normal, choosesNormal);
    m_normal->clear();
    m_normal->addItems(choosesNormal ? dataset.classNames() : QStringList());
    m_normal->setCurrentIndex(m_normal->findText(m_state.view().normal));
    m_ruleProblem->say(m_state.ruleProblem());
    m_obstacle->say(m_state.ruleProblem().isEmpty() ? m_state.obstacle() : QString());
    m_warnings->say(m_state.warnings().join("\n\n"));
}

} // namespace pupil::ui
