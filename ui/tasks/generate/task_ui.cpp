#include "ui/tasks/generate/task_ui.h"

#include "core/tasks/generate/predictor.h"
#include "core/tasks/generate/settings.h"
#include "ui/tasks/generate/generate_page.h"
#include "ui/widgets/config_form.h"

namespace pupil::ui {

GenerateUi::GenerateUi() : TaskUi(generateKey) {}

QString GenerateUi::stepTitle(Step step) const {
    return step == Step::Predict ? tr("Generate") : TaskUi::stepTitle(step);
}

QWidget* GenerateUi::makePage(Step step, const PageStates& states) const {
    return step == Step::Predict ? new GeneratePage(states.messenger, states.model, states.exports) : nullptr;
}

void GenerateUi::addSettings(ConfigForm& form, Section section) const {
    if (section == Section::Main) {
        form.addChoice({"sampleSize", tr("Image size"),
                        tr("Of the generated images. Each doubling takes more than four times as long.")},
                       &ImageSettings::size,
                       QList<Choice<std::optional<int>>>{{.title = QT_TR_NOOP("Auto")},
                                                         {.value = 32, .title = "32"},
                                                         {.value = 64, .title = "64"},
                                                         {.value = 128, .title = "128"},
                                                         {.value = largestGenerated, .title = "256"}});
    }
}

QString GenerateUi::inputsText(const Settings& settings, const DataFacts& facts) const {
    return fill(tr("on images of %1 x %1"), generatedSize(settings, facts));
}

TaskUi::RunCaptions GenerateUi::runCaptions(Measure /*measure*/) const {
    return {.score = tr("Distance from the images"),
            .loss = tr("Generator"),
            .rivalLoss = tr("Discriminator"),
            .samples = tr("Samples from fixed noise")};
}

} // namespace pupil::ui
