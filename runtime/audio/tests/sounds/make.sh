#!/bin/sh
# Makes the test sounds: a second of 440 Hz on the left and 660 Hz on the right, at half of full scale.
# It needs sox, oggenc, lame and flac.
set -eu
cd "$(dirname "$0")"
sox --no-dither --rate 16000 --null --bits 16 --channels 2 tones.wav synth 1 sine 440 sine 660 vol 0.5
sox tones.wav --comment "" tones.aiff
oggenc --quiet --serial 1 --quality 4 --output tones.ogg tones.wav
lame --quiet -V 4 tones.wav tones.mp3
flac --silent --force --no-padding --no-seektable --blocksize 1152 tones.wav
