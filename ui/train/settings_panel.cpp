#include "ui/train/settings_panel.h"

#include "ui/train/machine_settings.h"
#include "ui/train/model_picker.h"
#include "ui/train/preset_picker.h"
#include "ui/widgets/config_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QSpinBox>

namespace pupil::ui {
namespace {

QString planText(const Recipe& recipe, const Framing& framing) {
    const QString inputs = fill(framing.tile > 0 ? tr("on tiles of %1 x %2") : tr("on pictures of %1 x %2"),
                                framing.size, framing.rows());
    QStringList sentences;
    if (recipe.solvesHead) {
        sentences << (recipe.phases.empty() ? fill(tr("Only the head is solved, %1."), inputs)
                                            : tr("The head is solved first."));
    }
    if (!recipe.phases.empty()) {
        sentences << fill(tr("%1 epochs of %2 steps, %3."), recipe.totalEpochs(), recipe.stepsPerEpoch,
                          recipe.size > 0 ? inputs : fill(tr("each with up to %1 rows"), recipe.batchSize));
    }
    if (recipe.phases.size() > 1) {
        sentences << fill(tr("Frozen at first, for %1 of them."), recipe.frozenEpochs);
    }
    if (recipe.earlySteps > 0) {
        sentences << fill(tr("Until epoch %1 they are shrunk to %2."),
                          recipe.earlySteps / recipe.stepsPerEpoch + 1, recipe.earlySize);
    }
    return sentences.join(u' ');
}

void addTaskSettings(ConfigForm& form) {
    form.addChoice(
        {"filter", tr("Model"),
         tr("A dot product of the user's and the item's factors, or a small network on top of that.")},
        &TrainingConfig::filter, filterChoices);
    auto* factors = new QSpinBox;
    factors->setRange(1, factorLimit);
    form.bind(factors, &TrainingConfig::factors);
    form.add({"factors", tr("Factors"), tr("How many numbers describe each user's taste and each item.")},
             factors);
    QWidget* size =
        form.addChoice({"sampleSize", tr("Picture size"),
                        tr("Of the generated pictures. Each doubling takes more than four times as long.")},
                       &TrainingConfig::size,
                       QList<Choice<std::optional<int>>>{{.title = QT_TR_NOOP("Auto")},
                                                         {.value = 32, .title = "32"},
                                                         {.value = 64, .title = "64"},
                                                         {.value = 128, .title = "128"},
                                                         {.value = largestGenerated, .title = "256"}});
    form.follow([&form, size](const TrainingConfig& config) {
        form.form()->setRowVisible(size, config.task == TaskKind::Generate);
    });
}

void addOverfittingSettings(ConfigForm& form) {
    auto* patience = new QSpinBox;
    patience->setRange(0, epochLimit);
    patience->setSpecialValueText(tr("Never"));
    patience->setSuffix(tr(" epochs after the best"));
    form.bind(patience, &TrainingConfig::patience);
    form.add({"patience", tr("Stop early"), tr("Ends the run when this many epochs bring no new best.")},
             patience);
    form.addChoice({"keep", tr("Keep"),
                    tr("The best epoch is chosen on a part of the training data that is held back, so the "
                       "validation score stays fair.")},
                   &TrainingConfig::keep, keepChoices);
    const auto addStrength = [&](const ConfigForm::Caption& caption, double TrainingConfig::* setting,
                                 double most) {
        auto* box = new QDoubleSpinBox;
        box->setRange(0, most);
        box->setSingleStep(most / 10);
        box->setSpecialValueText(tr("Off"));
        form.bind(box, setting);
        form.add(caption, box);
    };
    addStrength({"labelSmoothing", tr("Label smoothing"),
                 tr("Keeps the model from being too sure of labels that may be wrong; 0.1 is usual.")},
                &TrainingConfig::labelSmoothing, 0.5);
    addStrength({"mixUp", tr("MixUp"),
                 tr("Blends pairs of pictures and their labels, which helps in long runs; 0.4 is usual.")},
                &TrainingConfig::mixUp, 1);
}

} // namespace

SettingsPanel::SettingsPanel(Workbench& bench)
    : m_bench(bench), m_rateProblem(named("rateProblem", new Notice(Notice::Tone::Problem))) {
    auto* form = new ConfigForm(bench);
    addDeviceSetting(*form, bench);
    addModel(*form);
    addTaskSettings(*form);
    form->addOptional({"epochs", tr("Epochs"), tr("How many times the whole model goes through the data.")},
                      &TrainingConfig::epochs, {1, epochLimit}, &Recipe::epochs);
    addRate(*form);
    QLabel* plan = named("plan", hintLabel());
    form->follow([this, plan](const TrainingConfig& /*config*/) {
        plan->setText(m_bench.hasData() ? planText(m_bench.recipe(), m_bench.framing()) : QString());
    });
    setLayout(column({heading(tr("Settings")), new PresetPicker(bench), form, m_rateProblem, plan,
                      folded(tr("More settings"), makeExpertForm())}));
}

bool SettingsPanel::hasValidInput() const {
    return m_rateProblem->text().isEmpty();
}

void SettingsPanel::addModel(ConfigForm& form) {
    QList<Choice<QString>> models{{.value = automaticModel, .title = QT_TR_NOOP("Auto")}};
    for (const Backbone& backbone : backbones()) {
        models.append({.value = backbone.key, .title = backbone.title});
    }
    QComboBox* model =
        form.addChoice({"model", tr("Model"), tr("A larger model is slower, and often more accurate.")},
                       &TrainingConfig::model, models);
    auto* compare = named("compareModels", new QPushButton(tr("Compare the models…")));
    connect(compare, &QPushButton::clicked, this,
            [this] { (new ModelPicker(m_bench.training, this))->open(); });
    form.form()->addRow(QString(), compare);
    form.follow([&form, model, compare](TrainingConfig config) {
        form.form()->setRowVisible(compare, appliesTo("model", config.task));
        compare->setEnabled(!config.continues);
        config.model = automaticModel;
        model->setItemText(0, fill(tr("Auto (%1)"), backboneOf(config).title));
    });

    auto* box = new QComboBox;
    box->addItem(tr("Pretrained"), QString(pretrainedWeights));
    box->addItem(tr("None (from scratch)"), QString(noWeights));
    box->addItem({});
    const auto select = [box](const TrainingConfig& config) {
        const int known = box->findData(config.weights);
        box->setItemText(2, known >= 0 ? tr("From a file…") : QFileInfo(config.weights).fileName());
        box->setCurrentIndex(known >= 0 ? known : 2);
    };
    connect(box, &QComboBox::activated, this, [this, box, select](int index) {
        const QString weights = index == 2 ? askForTensorFile(tr("Choose the starting weights"), this)
                                           : box->currentData().toString();
        m_bench.training.edit(
            [&](TrainingConfig& config) { config.weights = weights.isEmpty() ? config.weights : weights; });
        select(m_bench.training.config());
    });
    form.follow([select, model, box](const TrainingConfig& config) {
        select(config);
        model->setEnabled(!config.continues);
        box->setEnabled(!config.continues);
    });
    form.add(
        {"weights", tr("Weights"),
         tr("What the model knows at the start; pretrained weights are downloaded once from Hugging Face.")},
        box);
}

void SettingsPanel::addRate(ConfigForm& form) {
    auto* field = new QLineEdit;
    connect(field, &QLineEdit::textEdited, this, [this](const QString& text) {
        try {
            m_shownRate = text.trimmed().isEmpty() ? std::nullopt : std::optional(parseRate(text));
            m_bench.training.edit([this](TrainingConfig& config) { config.rate = m_shownRate; });
            showRateProblem({});
        } catch (const Error& error) {
            showRateProblem(error.message());
        }
    });
    form.follow([this, field](TrainingConfig config) {
        if (config.rate != m_shownRate) {
            m_shownRate = config.rate;
            field->setText(config.rate ? rateText(*config.rate) : QString());
            showRateProblem({});
        }
        config.rate.reset();
        field->setPlaceholderText(fill(tr("Auto (%1)"), rateText(makeRecipe(config, {}).rate)));
    });
    connect(&m_bench, &Workbench::projectChanged, field, [this, field] { // it may hold text that is no rate
        field->setText(m_shownRate ? rateText(*m_shownRate) : QString());
        showRateProblem({});
    });
    form.add({"rate", tr("Learning rate"),
              tr("The size of each step: one rate such as 1e-3, or a range from the first layers to the head "
                 "such as 1e-6:1e-4.")},
             field);
}

void SettingsPanel::showRateProblem(const QString& problem) {
    m_rateProblem->say(problem);
    Q_EMIT validityChanged();
}

QWidget* SettingsPanel::makeExpertForm() {
    auto* form = new ConfigForm(m_bench);
    QComboBox* schedule =
        form->addChoice({"schedule", tr("Schedule"), tr("How the learning rate changes during the run.")},
                        &TrainingConfig::schedule, scheduleChoices);
    form->follow([schedule](const TrainingConfig& config) {
        schedule->setItemText(
            0, config.task == TaskKind::Images ? titleOf(scheduleChoices, Schedule::FineTune) : tr("Auto"));
    });

    auto* warmUp = new QSpinBox;
    warmUp->setRange(-1, 100);
    warmUp->setSuffix("%");
    warmUp->setSpecialValueText(tr("Auto"));
    connect(warmUp, &QSpinBox::valueChanged, this, [this](int percent) {
        m_bench.training.edit([&](TrainingConfig& config) {
            config.pctStart = percent < 0 ? std::nullopt : std::optional(percent / 100.0);
        });
    });
    form->add({"pctStart", tr("Warm-up"),
               tr("The share of the run in which the rate rises, or for flat-then-cosine stays flat.")},
              warmUp);

    QWidget* frozenEpochs = form->addOptional(
        {"freezeEpochs", tr("Frozen epochs"),
         tr("Epochs at the start of fine-tuning in which only the head and norm layers learn.")},
        &TrainingConfig::freezeEpochs, {0, epochLimit}, &Recipe::frozenEpochs);

    auto* freeze = new QCheckBox(tr("Keep frozen throughout"));
    connect(freeze, &QCheckBox::clicked, this,
            [this](bool on) { m_bench.training.edit([on](TrainingConfig& config) { config.freeze = on; }); });
    form->add({"freeze", tr("Body"), tr("Only the head and norm layers learn, which is quicker.")}, freeze);

    form->follow([warmUp, frozenEpochs, freeze](const TrainingConfig& config) {
        const QSignalBlocker quiet(warmUp);
        if (const int percent = config.pctStart ? qRound(*config.pctStart * 100) : -1;
            percent != warmUp->value()) {
            warmUp->setValue(percent);
        }
        warmUp->setEnabled(config.schedule != Schedule::Sgdr && config.schedule != Schedule::Constant);
        frozenEpochs->setEnabled(config.schedule == Schedule::FineTune && !config.isFromScratch());
        freeze->setChecked(config.freeze);
    });

    QList<Choice<std::optional<Head>>> heads{{.title = QT_TR_NOOP("Auto")}};
    for (const auto& head : headChoices) {
        heads.append({.value = head.value, .title = head.title});
    }
    QWidget* head = form->addChoice(
        {"head", tr("Head"),
         tr("The new layers that turn the model's features into your classes. Auto solves one "
            "layer on the pretrained features; the others start at random.")},
        &TrainingConfig::head, heads);
    form->follow([head](const TrainingConfig& config) { head->setEnabled(!config.continues); });
    form->addChoice(
        {"progressive", tr("Small at first"),
         tr("The first two thirds of the epochs see pictures with half the pixels, which is quicker.")},
        &TrainingConfig::progressive,
        QList<Choice<std::optional<bool>>>{{.title = QT_TR_NOOP("Auto")},
                                           {.value = true, .title = QT_TR_NOOP("On")},
                                           {.value = false, .title = QT_TR_NOOP("Off")}});
    auto* balance = new QCheckBox(tr("Balance"));
    connect(balance, &QCheckBox::clicked, this, [this](bool on) {
        m_bench.training.edit([on](TrainingConfig& config) { config.balance = on; });
    });
    form->add({"balance", tr("Classes"), tr("Rare classes count as much as common ones.")}, balance);
    auto* threshold = new QSpinBox;
    threshold->setRange(1, 99);
    threshold->setSuffix("%");
    form->bind(threshold, &TrainingConfig::threshold, 100);
    form->add({"threshold", tr("Threshold"),
               tr("With several labels per picture, the probability from which a class counts.")},
              threshold);
    form->follow([this, form, balance, threshold](const TrainingConfig& config) {
        balance->setChecked(config.balance);
        form->form()->setRowVisible(threshold,
                                    m_bench.data.dataset().multiLabel && config.task == TaskKind::Images);
    });
    addOverfittingSettings(*form);
    form->addOptional(
        {"batchSize", tr("Batch size"), tr("Pictures or rows per step; fewer need less memory.")},
        &TrainingConfig::batchSize, {2, batchLimit}, &Recipe::batchSize);
    auto* decay = new QDoubleSpinBox;
    decay->setDecimals(3);
    decay->setRange(0, 10);
    decay->setSingleStep(0.01);
    form->bind(decay, &TrainingConfig::weightDecay);
    form->add(
        {"weightDecay", tr("Weight decay"), tr("A pull on the weights toward zero, against overfitting.")},
        decay);
    auto* seed = new QSpinBox;
    seed->setRange(0, std::numeric_limits<int>::max());
    form->bind(seed, &TrainingConfig::seed);
    form->add({"seed", tr("Training seed"),
               tr("Decides the starting weights, the order and the augmentation. The split stays as it is.")},
              seed);
    addExpertMachineSettings(*form);
    return form;
}

} // namespace pupil::ui
