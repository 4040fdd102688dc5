#include "core/tasks/classify/settings.h"

namespace pupil {

QList<Setting> ClassifySettings::declare() {
    return {setting("search", search, tr("on|off: choose the recipe by tests on the training images")),
            choiceSetting("head", head, tr("a head that starts at random, in place of a linear probe"),
                          headChoices),
            setting("freeze_epochs", freezeEpochs,
                    tr("Epochs in which fine-tune trains only the head and norm layers"),
                    {QT_TR_NOOP("number of frozen epochs"), 0, epochLimit}),
            setting("freeze", freeze, tr("Keep the backbone frozen throughout")).with(Setting::Flag::Switch),
            setting("progressive", progressive,
                    tr("on|off: progressive resizing, which begins on smaller images")),
            setting("balance", balance, tr("Count rare classes as much as common ones"))
                .with(Setting::Flag::Switch),
            setting("threshold", threshold, tr("The probability from which a multi-label model says yes"),
                    {QT_TR_NOOP("threshold"), 0, 1}),
            setting("label_smoothing", labelSmoothing,
                    tr("Share of each label that is spread over all classes, such as 0.1"),
                    {QT_TR_NOOP("label smoothing"), 0, 0.5}),
            setting("mixup", mixUp, tr("Strength of blending pairs of images and their labels, such as 0.4"),
                    {QT_TR_NOOP("MixUp strength"), 0, 1})};
}

} // namespace pupil
