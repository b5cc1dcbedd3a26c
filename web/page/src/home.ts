/** Where the camera starts in Design, what it looks at, and its field of view in degrees. */
export const HOME = { eye: [11, 11.5, 31], target: [-3, 3.4, 0], fov: 36 } as const;
