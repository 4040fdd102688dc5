#pragma once

#include "core/imaging/framing.h"

namespace pupil {

/// Strengths of the random changes to training images; 0 is off. augmentationKnobs explains each.
struct Augmentation {
    double crop = 0;
    double flipHorizontal = 0;
    double flipVertical = 0;
    double rotation = 0;
    double zoom = 0;
    double warp = 0;
    double brightness = 0;
    double contrast = 0;
    double saturation = 0;
    double hue = 0;
    double blur = 0;
    double noise = 0;
    double erasing = 0;
    bool operator==(const Augmentation&) const = default;
};

/// Describes one strength to JSON, validation and the window's sliders.
struct AugmentationKnob {
    double Augmentation::* strength;
    const char* key;
    const char* title;
    const char* help;
    double maximum;
    bool inDegrees = false; ///< Otherwise a share of 1.
};

inline constexpr auto augmentationKnobs = std::to_array<AugmentationKnob>({
    {&Augmentation::crop, "crop", QT_TR_NOOP("Random crop"),
     QT_TR_NOOP("The most of the area that a crop leaves out."), 0.9},
    {&Augmentation::flipHorizontal, "flip_horizontal", QT_TR_NOOP("Flip left-right"),
     QT_TR_NOOP("How often left and right are swapped."), 0.5},
    {&Augmentation::flipVertical, "flip_vertical", QT_TR_NOOP("Flip up-down"),
     QT_TR_NOOP("How often top and bottom are swapped."), 0.5},
    {&Augmentation::rotation, "rotation", QT_TR_NOOP("Rotation"), QT_TR_NOOP("The largest turn, either way."),
     180, true},
    {&Augmentation::zoom, "zoom", QT_TR_NOOP("Zoom"), QT_TR_NOOP("The largest change of scale, in or out."),
     1},
    {&Augmentation::warp, "warp", QT_TR_NOOP("Perspective"),
     QT_TR_NOOP("How much nearer one edge can seem than the opposite one."), 0.6},
    {&Augmentation::brightness, "brightness", QT_TR_NOOP("Brightness"),
     QT_TR_NOOP("The largest change of brightness."), 0.8},
    {&Augmentation::contrast, "contrast", QT_TR_NOOP("Contrast"),
     QT_TR_NOOP("The largest change of contrast."), 0.8},
    {&Augmentation::saturation, "saturation", QT_TR_NOOP("Saturation"),
     QT_TR_NOOP("The largest change of colourfulness."), 1},
    {&Augmentation::hue, "hue", QT_TR_NOOP("Hue"), QT_TR_NOOP("The largest turn around the colour wheel."),
     180, true},
    {&Augmentation::blur, "blur", QT_TR_NOOP("Blur"),
     QT_TR_NOOP("The strongest blur; the most is 2% of the image's side."), 1},
    {&Augmentation::noise, "noise", QT_TR_NOOP("Noise"),
     QT_TR_NOOP("The strongest grain, as a share of full brightness."), 0.3},
    {&Augmentation::erasing, "erasing", QT_TR_NOOP("Erasing"),
     QT_TR_NOOP("How often a patch is covered with noise."), 1},
});

inline constexpr auto augmentationPresets = std::to_array<Choice<Augmentation>>({
    {{.crop = 0.25,
      .flipHorizontal = 0.5,
      .rotation = 10,
      .zoom = 0.1,
      .warp = 0.2,
      .brightness = 0.2,
      .contrast = 0.2},
     "photos",
     QT_TR_NOOP("Photos")},
    {{.crop = 0.15,
      .flipHorizontal = 0.5,
      .flipVertical = 0.5,
      .rotation = 180,
      .zoom = 0.1,
      .brightness = 0.1,
      .contrast = 0.1},
     "top-down",
     QT_TR_NOOP("Top-down (microscope, satellite)")},
    {{.rotation = 10, .zoom = 0.1, .warp = 0.1, .brightness = 0.1, .contrast = 0.1},
     "digits",
     QT_TR_NOOP("Digits and text")},
    {{}, "none", QT_TR_NOOP("None")},
});

} // namespace pupil
