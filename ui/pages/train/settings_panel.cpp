#include "ui/pages/train/settings_panel.h"

#include "core/vision/image_settings.h"
#include "ui/pages/train/machine_settings.h"
#include "ui/pages/train/model_picker.h"
#include "ui/pages/train/preset_picker.h"
#include "ui/pages/train/setting_rows.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/config_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QSpinBox>

namespace pupil::ui {
namespace {

void addTaskSettings(ConfigForm& form, TaskUi::Section section) {
    addRowsOfTasks(form, [&](const TaskUi& task) { task.addSettings(form, section); });
}

void addOverfittingSettings(ConfigForm& form) {
    auto* patience = new QSpinBox;
    patience->setRange(0, epochLimit);
    patience->setSpecialValueText(tr("Never"));
    patience->setSuffix(tr(" epochs after the best"));
    form.bind(patience, &TrainingSettings::patience);
    form.add({"patience", tr("Early stopping"), tr("Ends the run when this many epochs bring no new best.")},
             patience);
    form.addChoice({"keep", tr("Keep"),
                    tr("The best epoch is chosen on a part of the training data that is held back, so the "
                       "validation score stays fair.")},
                   &TrainingSettings::keep, keepChoices);
    addTaskSettings(form, TaskUi::Section::Regularisation);
}

} // namespace

SettingsPanel::SettingsPanel(ProjectState& project, TrainingState& training, DeviceState& devices)
    : m_project(project), m_rateProblem(named("rateProblem", new Notice(Notice::Tone::Problem))) {
    auto* form = new ConfigForm(project);
    addDeviceSetting(*form, devices);
    addModel(*form, training);
    addWeights(*form);
    addTaskSettings(*form, TaskUi::Section::Main);
    form->addOptional({"epochs", tr("Epochs"), tr("How many times the whole model goes through the data.")},
                      &TrainingSettings::epochs, {1, epochLimit},
                      [](const Settings& settings, const DataFacts& facts) {
                          return settings.definition().recipe(settings, facts).epochs;
                      });
    addRate(*form);
    QLabel* plan = named("plan", hintLabel());
    form->follow([&project, plan](const Settings& settings) {
        plan->setText(project.hasData()
                          ? taskUiFor(settings.task).recipeText(settings, project.outline().facts)
                          : QString());
    });
    setLayout(column({heading(tr("Settings")), new PresetPicker(project, training), form, m_rateProblem, plan,
                      folded(tr("More settings"), makeExpertForm())}));
}

bool SettingsPanel::hasValidInput() const {
    return m_rateProblem->text().isEmpty();
}

void SettingsPanel::addModel(ConfigForm& form, TrainingState& training) {
    QList<Choice<QString>> models{{.value = automaticModel, .title = QT_TR_NOOP("Auto")}};
    for (const Backbone& backbone : backbones()) {
        models.append({.value = backbone.key, .title = backbone.title});
    }
    QComboBox* model =
        form.addChoice({"model", tr("Model"), tr("A larger model is slower, and often more accurate.")},
                       &ImageSettings::model, models);
    auto* compare = named("compareModels", new QPushButton(tr("Compare the models…")));
    connect(compare, &QPushButton::clicked, this,
            [this, &training] { (new ModelPicker(m_project, training, this))->open(); });
    form.form()->addRow(QString(), compare);
    form.follow([&form, model, compare](Settings settings) {
        form.form()->setRowVisible(compare, settings.heeds("model"));
        compare->setEnabled(!settings.training.continues);
        model->setEnabled(!settings.training.continues);
        settings.editPart<ImageSettings>([](ImageSettings& image) { image.model = automaticModel; });
        const QString usual = settings.definition().networkTitle(settings);
        model->setItemText(0, usual.isEmpty() ? tr("Auto") : fill(tr("Auto (%1)"), usual));
    });
}

void SettingsPanel::addWeights(ConfigForm& form) {
    auto* box = new QComboBox;
    box->addItem(tr("Pretrained"), QString(pretrainedWeights));
    box->addItem(tr("None (from scratch)"), QString(noWeights));
    box->addItem({});
    const auto select = [box](const Settings& settings) {
        const int known = box->findData(settings.training.weights);
        box->setItemText(2,
                         known >= 0 ? tr("From a file…") : QFileInfo(settings.training.weights).fileName());
        box->setCurrentIndex(known >= 0 ? known : 2);
    };
    connect(box, &QComboBox::activated, this, [this, box, select](int index) {
        const QString weights = index == 2 ? askForTensorFile(tr("Choose the starting weights"), this)
                                           : box->currentData().toString();
        m_project.edit([&](Settings& settings) {
            settings.training.weights = weights.isEmpty() ? settings.training.weights : weights;
        });
        select(m_project.settings());
    });
    form.follow([select, box](const Settings& settings) {
        select(settings);
        box->setEnabled(!settings.training.continues);
    });
    form.add({"weights", tr("Weights"),
              tr("Transfer learning starts from these; pretrained weights are downloaded once from Hugging "
                 "Face.")},
             box);
}

void SettingsPanel::addRate(ConfigForm& form) {
    auto* field = new QLineEdit;
    connect(field, &QLineEdit::textEdited, this, [this](const QString& text) {
        try {
            m_shownRate = text.trimmed().isEmpty() ? std::nullopt : std::optional(parseRate(text));
            m_project.edit([this](Settings& settings) { settings.training.rate = m_shownRate; });
            showRateProblem({});
        } catch (const Error& error) {
            showRateProblem(error.message());
        }
    });
    form.follow([this, field](Settings settings) {
        if (settings.training.rate != m_shownRate) {
            m_shownRate = settings.training.rate;
            field->setText(settings.training.rate ? rateText(*settings.training.rate) : QString());
            showRateProblem({});
        }
        settings.training.rate.reset();
        field->setPlaceholderText(
            fill(tr("Auto (%1)"), rateText(settings.definition().recipe(settings, {}).rate)));
    });
    connect(&m_project, &ProjectState::projectChanged, field,
            [this, field] { // it may hold text that is no rate
                field->setText(m_shownRate ? rateText(*m_shownRate) : QString());
                showRateProblem({});
            });
    form.add({"rate", tr("Learning rate"),
              tr("The size of each step: one rate such as 1e-3, or a range from the first layers to the head "
                 "such as 1e-6:1e-4.")},
             field);
    form.follow([&form, field](const Settings& settings) {
        form.form()->setRowVisible(field, settings.heeds("lr"));
    });
}

void SettingsPanel::showRateProblem(const QString& problem) {
    m_rateProblem->say(problem);
    Q_EMIT validityChanged();
}

QWidget* SettingsPanel::makeExpertForm() {
    auto* form = new ConfigForm(m_project);
    QComboBox* schedule =
        form->addChoice({"schedule", tr("Schedule"), tr("How the learning rate changes during the run.")},
                        &TrainingSettings::schedule, scheduleChoices);
    form->follow([schedule](const Settings& settings) {
        schedule->setItemText(0, taskUiFor(settings.task).usualScheduleTitle());
    });

    auto* warmUp = new QSpinBox;
    warmUp->setRange(-1, 100);
    warmUp->setSuffix("%");
    warmUp->setSpecialValueText(tr("Auto"));
    connect(warmUp, &QSpinBox::valueChanged, this, [this](int percent) {
        m_project.edit([&](Settings& settings) {
            settings.training.pctStart = percent < 0 ? std::nullopt : std::optional(percent / 100.0);
        });
    });
    form->add({"pctStart", tr("Warm-up"),
               tr("The share of the run in which the rate rises, or for flat-then-cosine stays flat.")},
              warmUp);

    form->follow([warmUp](const Settings& settings) {
        const QSignalBlocker quiet(warmUp);
        if (const int percent = settings.training.pctStart ? qRound(*settings.training.pctStart * 100) : -1;
            percent != warmUp->value()) {
            warmUp->setValue(percent);
        }
        warmUp->setEnabled(settings.training.schedule != Schedule::Sgdr &&
                           settings.training.schedule != Schedule::Constant);
    });
    addTaskSettings(*form, TaskUi::Section::Network);
    addSwitch(*form, {"balance", tr("Classes"), tr("Rare classes count as much as common ones.")},
              tr("Balance"));
    addTaskSettings(*form, TaskUi::Section::Decision);
    addOverfittingSettings(*form);
    form->addOptional({"batchSize", tr("Batch size"), tr("Images or rows per step; fewer need less memory.")},
                      &TrainingSettings::batchSize, {2, batchLimit},
                      [](const Settings& settings, const DataFacts& facts) {
                          return settings.definition().recipe(settings, facts).batchSize;
                      });
    auto* decay = new QDoubleSpinBox;
    decay->setDecimals(3);
    decay->setRange(0, 10);
    decay->setSingleStep(0.01);
    form->bind(decay, &TrainingSettings::weightDecay);
    form->add(
        {"weightDecay", tr("Weight decay"), tr("A pull on the weights toward zero, against overfitting.")},
        decay);
    auto* seed = new QSpinBox;
    seed->setRange(0, std::numeric_limits<int>::max());
    form->bind(seed, &TrainingSettings::seed);
    form->add({"seed", tr("Training seed"),
               tr("Decides the starting weights, the order and the augmentation. The split stays as it is.")},
              seed);
    addExpertMachineSettings(*form);
    return form;
}

} // namespace pupil::ui
