import type { Shelf } from "./names";

/** A browser set to block cookies throws at any use of its storage. Choices then last until a reload. */
export const storage: Shelf = {
  getItem(key) {
    try {
      return localStorage.getItem(`kith ${key}`);
    } catch {
      return null;
    }
  },
  setItem(key, value) {
    try {
      localStorage.setItem(`kith ${key}`, value);
    } catch {
      // as above
    }
  },
};
